#include "Driver/PythonLint.h"

#include "Python/Unit.h"
#include "Result/Serialize.h"
#include "Support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace warplint {

static FileSystemRef withFile(FileSystemRef Base, StringRef Path,
                              StringRef Text) {
  auto Memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  Memory->addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text, Path));
  // An overlay would also hide the folders above the file.
  struct OneFile : vfs::ProxyFileSystem {
    OneFile(FileSystemRef Base, FileSystemRef Memory, StringRef Path)
        : ProxyFileSystem(std::move(Base)), Memory(std::move(Memory)),
          Path(Path) {}
    vfs::FileSystem &holderOf(const Twine &Name) {
      return Name.str() == Path ? *Memory : getUnderlyingFS();
    }
    ErrorOr<vfs::Status> status(const Twine &Name) override {
      return holderOf(Name).status(Name);
    }
    ErrorOr<std::unique_ptr<vfs::File>>
    openFileForRead(const Twine &Name) override {
      return holderOf(Name).openFileForRead(Name);
    }
    FileSystemRef Memory;
    std::string Path;
  };
  return makeIntrusiveRefCnt<OneFile>(std::move(Base), Memory, Path);
}

void excuseErrors(FileResult &Part, const Place &Whole) {
  if (!Part.Reason.empty())
    Part.Unjudged.push_back({Whole, "", Gap::NotLinted, Part.Reason});
  for (const KernelResult &Kernel : Part.Kernels)
    if (!Kernel.LeftOut.empty())
      Part.Unjudged.push_back(
          {Kernel.Where, Kernel.Name, Gap::NotLinted, Kernel.LeftOut});
  erase_if(Part.Kernels, [&](const KernelResult &Kernel) {
    return Part.Status == FileStatus::Failed || !Kernel.LeftOut.empty();
  });
  Part.Status = FileStatus::Analyzed;
  Part.Reason.clear();
}

static void addPart(FileResult &Whole, FileResult Part) {
  // One module that fails leaves the others whole.
  if (Part.Status != FileStatus::Analyzed) {
    Whole.Status = FileStatus::Partial;
    if (Whole.Reason.empty())
      Whole.Reason = Part.Reason;
  }
  append_range(Whole.Kernels, Part.Kernels);
  append_range(Whole.Findings, Part.Findings);
  append_range(Whole.Sites, Part.Sites);
  append_range(Whole.Notices, Part.Notices);
  append_range(Whole.Sources, Part.Sources);
  append_range(Whole.Unjudged, Part.Unjudged);
  append_range(Whole.SkippedText, Part.SkippedText);
  append_range(Whole.Estimates, Part.Estimates);
  if (!Part.Checks.empty())
    Whole.Checks = std::move(Part.Checks);
}

static Job jobFor(const python::Module &Of, Job Work) {
  // These are PyTorch's, for a load_inline elsewhere in the file.
  if (!Of.IsForTorch)
    erase_if(Work.Flags.Language,
             [](StringRef Flag) { return Flag.starts_with("-D__CUDA_NO_"); });
  Work.Flags.addOptions(Of.Options, sys::path::parent_path(Work.File));
  return Work;
}

FileResult
lintPython(const Job &Work, const FileSystemRef &FS,
           function_ref<FileResult(const Job &, FileSystemRef)> Lint) {
  FileResult Whole{.File = Work.File, .Sources = {Work.File}};
  auto Buffer = FS->getBufferForFile(Work.File);
  if (!Buffer)
    return {Work.File, FileStatus::Failed,
            "cannot read it: " + Buffer.getError().message()};
  StringRef Text = (*Buffer)->getBuffer();
  if (Text.contains('\0'))
    return {Work.File, FileStatus::Failed,
            "its encoding is not known; save it as UTF-8"};
  auto Code = python::Script::parse(Text);
  if (!Code)
    return {Work.File, FileStatus::Failed, toString(Code.takeError())};

  python::LineTable Lines(Text);
  python::EmbeddedCuda Found = python::findModules(**Code, Work.File);
  for (const auto &[Where, Reason] : Found.Unread)
    Whole.Unjudged.push_back(
        {Lines.placeOf(Where, Work.File), "", Gap::NotModelled, Reason.str()});
  for (const python::Module &Each : Found.Modules) {
    python::Unit Cuda(**Code, Each);
    FileResult Part =
        Lint(jobFor(Each, Work), withFile(FS, Work.File, Cuda.text()));
    forEachPlace(Part, [&](Place &Where) {
      if (Where.File == Work.File)
        Where = Cuda.trace(Where);
    });
    // An edit would have to suit Python's quoting, and the launches and dtypes
    // on Python's side, none of which the model has tried.
    for (Finding &Fault : Part.Findings)
      Fault.Remedy.reset();
    Place Call = Lines.placeOf(Each.Call, Work.File);
    if (Each.HasOtherOptions)
      Part.Unjudged.push_back({Call, "", Gap::NotModelled,
                               "it was judged without the options that are "
                               "put together at run time"});
    if (Each.HasOtherOptions)
      excuseErrors(Part, Call);
    addPart(Whole, std::move(Part));
  }
  sort(Whole.Sources);
  Whole.Sources.erase(llvm::unique(Whole.Sources), Whole.Sources.end());
  return Whole;
}

} // namespace warplint
