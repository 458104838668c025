#include "Cache/Dependencies.h"

#include "Support/Files.h"
#include "Support/WatchedFile.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

#include <ctime>
#include <sys/stat.h>

using namespace llvm;

namespace warplint {
namespace {

/// File systems keep time this coarsely at worst, so a file changed more
/// recently could change again without its stamp showing it.
constexpr time_t SettlingSeconds = 2;

void writeWord(std::string &Bytes, uint64_t Word) {
  Bytes.append(reinterpret_cast<const char *>(&Word), sizeof Word);
}

uint64_t readWord(StringRef &Bytes) {
  uint64_t Word = 0;
  std::memcpy(&Word, Bytes.data(), std::min(sizeof Word, Bytes.size()));
  Bytes = Bytes.substr(sizeof Word);
  return Word;
}

/// Unlike the modification time, the change time cannot be set back.
uint64_t stampOf(const std::string &Path, bool MustHaveSettled) {
  struct stat Status = {};
  if (stat(Path.c_str(), &Status) != 0 ||
      (MustHaveSettled &&
       Status.st_ctim.tv_sec + SettlingSeconds >= std::time(nullptr)))
    return 0;
  std::string Bytes;
  for (uint64_t Word : std::initializer_list<uint64_t>{
           Status.st_dev, Status.st_ino, uint64_t(Status.st_size),
           uint64_t(Status.st_ctim.tv_sec), uint64_t(Status.st_ctim.tv_nsec)})
    writeWord(Bytes, Word);
  return xxh3_64bits(Bytes);
}

uint64_t kindOf(const ErrorOr<vfs::Status> &Status) {
  return !Status ? 0 : Status->isDirectory() ? 1 : 2;
}

uint64_t contentsOf(StringRef Path, StringRef Bytes) {
  return xxh3_64bits(Bytes) + xxh3_64bits(realPath(Path));
}

uint64_t listingOf(StringRef Folder) {
  uint64_t Sum = 0;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End;
       Entry != End && !Failure; Entry.increment(Failure))
    Sum += xxh3_64bits(sys::path::filename(Entry->path()));
  return Sum;
}

class Recorder : public vfs::ProxyFileSystem {
public:
  explicit Recorder(Dependencies &Log)
      : ProxyFileSystem(vfs::getRealFileSystem()), Log(Log) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
    std::string Name = Path.str();
    Log.add(Question::Kind, Name,
            {kindOf(Status), Status ? 0 : stampOfAbsence(Name)});
    return Status;
  }

  bool exists(const Twine &Path) override { return bool(status(Path)); }

  vfs::directory_iterator dir_begin(const Twine &Folder,
                                    std::error_code &Failure) override {
    std::string Path = Folder.str();
    uint64_t Stamp = stampOf(Path, true);
    Log.add(Question::Listing, Path, {listingOf(Path), Stamp});
    return ProxyFileSystem::dir_begin(Path, Failure);
  }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Name) override {
    std::string Path = Name.str();
    if (ErrorOr<vfs::Status> Status = status(Path); !Status)
      return Status.getError();
    auto Opened = ProxyFileSystem::openFileForRead(Path);
    if (!Opened) {
      // An unreadable file may become readable with no other change.
      Log.add(Question::Contents, Path, {});
      return Opened;
    }
    return watchReads(std::move(*Opened), [this, Path](auto Read) {
      // Taken first, so that a change during the read shows as one.
      uint64_t Stamp = stampOf(Path, true);
      auto Buffer = Read();
      Log.add(Question::Contents, Path,
              {Buffer ? contentsOf(Path, (*Buffer)->getBuffer()) : 0, Stamp});
      return Buffer;
    });
  }

private:
  /// Most questions are for headers that a folder of the include path lacks.
  /// One look at that folder answers them all. A broken link, though, can be
  /// mended from elsewhere.
  uint64_t stampOfAbsence(const std::string &Path) {
    auto [Stamp, IsNew] = Folders.try_emplace(sys::path::parent_path(Path));
    if (IsNew)
      Stamp->second = stampOf(Stamp->first().str(), true);
    return Stamp->second && !sys::fs::is_symlink_file(Path) ? Stamp->second : 0;
  }

  Dependencies &Log;
  StringMap<uint64_t> Folders;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> Dependencies::recorder() {
  return makeIntrusiveRefCnt<Recorder>(*this);
}

void Dependencies::add(Question Asked, StringRef Path, Answer Got) {
  // The first answer stands: if a later one differs, the work is stale at once.
  Answers.try_emplace((Twine(char(Asked)) + Path).str(), Got);
}

void Dependencies::addOutput(StringRef Path, StringRef Contents) {
  add(Question::Contents, Path,
      {contentsOf(Path, Contents), stampOf(Path.str(), false)});
}

void Dependencies::write(std::string &Bytes) const {
  for (const auto &[Key, Got] : Answers) {
    if (Key.front() == char(Question::Kind) &&
        Answers.contains(
            (Twine(char(Question::Contents)) + Key.substr(1)).str()))
      continue;
    (Bytes += Key) += '\0';
    writeWord(Bytes, Got.Value);
    writeWord(Bytes, Got.Stamp);
  }
  Bytes += '\0';
}

std::string makeEntry(const Dependencies &Needs, StringRef Payload) {
  std::string Body, Entry;
  Needs.write(Body);
  Body += Payload;
  writeWord(Entry, xxh3_64bits(Body));
  return Entry + Body;
}

Answer identifyEntry(StringRef Bytes) { return {readWord(Bytes)}; }

bool Freshness::holds(StringRef Key, Answer Recorded) {
  StringRef Path = Key.drop_front();
  auto Asked = Question(Key.front());
  if (Recorded.Stamp) {
    auto [Stamp, IsNew] = Stamps.try_emplace(
        Asked == Question::Kind ? sys::path::parent_path(Path) : Path);
    if (IsNew)
      Stamp->second = stampOf(Stamp->first().str(), false);
    if (Stamp->second == Recorded.Stamp)
      return true;
  }
  if (auto [Known, IsNew] = Values.try_emplace(Key); !IsNew)
    return Known->second == Recorded.Value;

  uint64_t Value = 0;
  if (Asked == Question::Kind) {
    Value = kindOf(vfs::getRealFileSystem()->status(Path));
  } else if (Asked == Question::Listing) {
    Value = listingOf(Path);
  } else if (auto Buffer = MemoryBuffer::getFile(Path)) {
    StringRef Bytes = (*Buffer)->getBuffer();
    if (Asked == Question::Contents)
      Value = contentsOf(Path, Bytes);
    else if (StringRef Entry = Bytes; consumeEntry(Entry))
      Value = identifyEntry(Bytes).Value;
  }
  return (Values[Key] = Value) == Recorded.Value;
}

bool Freshness::consumeEntry(StringRef &Bytes) {
  if (uint64_t Checksum = readWord(Bytes); Checksum != xxh3_64bits(Bytes))
    return false;
  for (;;) {
    StringRef Key;
    std::tie(Key, Bytes) = Bytes.split('\0');
    if (Key.empty())
      return true;
    if (!holds(Key, {readWord(Bytes), readWord(Bytes)}))
      return false;
  }
}

} // namespace warplint
