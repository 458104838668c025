// Works out what each file of a run receives from the others. No build says
// which files are linked together, so a symbol leads to its nearest definition.
#ifndef WARPLINT_DRIVER_LINKER_H
#define WARPLINT_DRIVER_LINKER_H

#include "Driver/Plan.h"
#include "Frontend/Lenders.h"
#include "Launches/Links.h"

namespace warplint {

/// What one file tells the others.
struct FileLinks {
  SymbolTable Table;
  Traffic Sent;
  /// The signature of the delivery that the file was linted with.
  std::string Served;
};

std::string serializeLinks(const FileLinks &Links);
FileLinks deserializeLinks(std::string_view Bytes);

struct Delivery {
  Traffic Received;
  /// The files that define the device functions which it lacks.
  std::vector<Lender> Lenders;

  /// All of this that a result depends on. Empty if nothing is delivered.
  std::string signature() const;
};

/// Files are known by the order in which they were added.
class Linker {
public:
  size_t add(const Job &Work);
  void update(size_t File, FileLinks Links);
  const FileLinks &linksOf(size_t File) const { return Files[File].Links; }

  /// Going by the files that are known so far.
  Delivery deliveryFor(size_t File) const;

  /// The symbols whose users and definitions decide what the first \p Count
  /// files receive, as far as is known.
  std::set<Symbol> symbolsThatBearOn(size_t Count) const;

private:
  struct Unit {
    const Job *Work;
    FileLinks Links;
  };
  using Index = std::map<Symbol, std::set<size_t>>;

  const Definition *definitionIn(size_t File, const Symbol &Name) const;
  std::vector<size_t> resolve(size_t User, const Symbol &Name) const;
  bool areOneFile(llvm::ArrayRef<size_t> Some) const;
  bool isWorthCalling(size_t File, const Definition &Entry) const;
  std::vector<Lender> lendersFor(size_t File) const;

  std::vector<Unit> Files;
  Index Definers, Senders;
};

/// Puts the real places of the launches in \p Received into \p Result, and the
/// edits that their files offer into its fixes.
void placeReceivedLaunches(FileResult &Result, const Traffic &Received);

} // namespace warplint

#endif
