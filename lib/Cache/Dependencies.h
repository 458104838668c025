// Every answer that the file system gave to a piece of work. The work is still
// valid while the same questions get the same answers. Failed look-ups count
// too, which is how a header that newly appears on the path is noticed.
#ifndef WARPLINT_CACHE_DEPENDENCIES_H
#define WARPLINT_CACHE_DEPENDENCIES_H

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringMap.h"

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace warplint {

enum class Question : char {
  Kind = 'k',     ///< Missing, a file or a folder?
  Contents = 'c', ///< A file's bytes and real path.
  Listing = 'l',  ///< The names in a folder.
  Entry = 'e',    ///< A cache entry's bytes, and all that it depends on.
};

struct Answer {
  uint64_t Value = 0;
  /// The file's identity, size and change time. While they stay the same it
  /// need not be read again. 0 if the file was too new to tell by them. For a
  /// missing file, they are its folder's.
  uint64_t Stamp = 0;
};

class Dependencies {
public:
  /// The real file system, noting here what it is asked.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> recorder();

  void add(Question Asked, llvm::StringRef Path, Answer Got);
  /// Adds a file that this process has just written, and that nobody edits.
  void addOutput(llvm::StringRef Path, llvm::StringRef Contents);

  /// Appends to \p Bytes.
  void write(std::string &Bytes) const;

private:
  llvm::StringMap<Answer> Answers; ///< By question and path.
};

/// Asks recorded questions again, each only once.
class Freshness {
public:
  /// Whether an entry is whole and still holds. Leaves its payload in \p Bytes.
  bool consumeEntry(llvm::StringRef &Bytes);

private:
  bool holds(llvm::StringRef Key, Answer Recorded);

  llvm::StringMap<uint64_t> Stamps, Values;
};

/// A checksum, \p Needs and \p Payload, as Freshness::consumeEntry reads them.
std::string makeEntry(const Dependencies &Needs, llvm::StringRef Payload);

/// The answer to Question::Entry for an entry with these bytes.
Answer identifyEntry(llvm::StringRef Bytes);

} // namespace warplint

#endif
