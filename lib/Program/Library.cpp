#include "Program/Library.h"

#include "Program/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace warplint {
namespace {

/// What becomes of the bodies of a library's functions.
enum class Reading {
  /// Those that may compute an index or an address are entered. The others do
  /// arithmetic on data, and are summarised.
  Helpers,
  /// Besides those, all device code is entered, and host code that is given the
  /// user's. All templates are parsed, since they may instantiate launches.
  All,
  Never,   ///< All are summarised: they are tuned already.
  AsGroup, ///< The interpreter has its own model of them.
};

struct LibraryModel {
  StringRef Namespace;
  Reading Bodies = Reading::Helpers;
  bool DiffersByThread = false; ///< As in Callee.
  /// Functions that are summarised all the same: they exchange values through
  /// memory of their own.
  StringRef Collectives;
  StringRef Atomics;     ///< Functions that are one atomic instruction.
  bool RowMajor = false; ///< See isRowMajor().
};

constexpr LibraryModel Libraries[] = {
    {"Kokkos", Reading::All, false,
     "team_reduce impl_team_reduce vector_reduce impl_vector_reduce "
     "team_broadcast team_scan",
     "atomic_add atomic_sub atomic_min atomic_max atomic_and atomic_or "
     "atomic_inc* atomic_dec* atomic_fetch_* atomic_exchange"},
    {.Namespace = "at", .Bodies = Reading::All, .RowMajor = true},
    {.Namespace = "torch", .Bodies = Reading::All, .RowMajor = true},
    {"cub", Reading::Never, true},
    {"nvcuda", Reading::Never, true},
    {"cooperative_groups", Reading::AsGroup, true},
    {"thrust"},
    {"cuda"},
    {"std"},
    {"__gnu_cxx"},
};
constexpr LibraryModel Runtime, AnyOtherLibrary{.Bodies = Reading::All};

/// The model of the outermost namespace around \p D.
const LibraryModel &modelOf(const Decl *D) {
  StringRef Name;
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In))
      Name = Namespace->getName();
  if (const auto *F = dyn_cast<FunctionDecl>(D); Name.empty())
    return !F || isOfRuntime(F) ? Runtime : AnyOtherLibrary;
  const auto *Found =
      std::ranges::find(Libraries, Name, &LibraryModel::Namespace);
  return Found == std::end(Libraries) ? AnyOtherLibrary : *Found;
}

/// Such as thrust::copy_if, or a member of std::map. These may return an
/// address, yet one that the analysis could not follow.
bool isAlgorithmOrContainer(const FunctionDecl *F) {
  bool InThrust = isInNamespace(F, "thrust");
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
    return (InThrust || isInNamespace(F, "std")) &&
           !Method->getParent()
                ->lookup(&F->getASTContext().Idents.get("allocator_type"))
                .empty();
  // A policy and a range. The forms without a policy pass one on at once.
  return InThrust && F->getNumParams() >= 3;
}

bool mayBeAddress(QualType Written) {
  const Type *T = Written.getCanonicalType().getTypePtr();
  return T->isPointerOrReferenceType() ||
         (T->isDependentType() && !T->getAsCXXRecordDecl());
}

/// Whether the interpreter enters this function of a library, or may enter an
/// instantiation of it.
bool isEntered(const FunctionDecl *F) {
  const LibraryModel &Model = modelOf(F);
  if (Model.Bodies > Reading::All || isAlgorithmOrContainer(F) ||
      (F->getIdentifier() && isListed(F->getName(), Model.Collectives)))
    return false;
  if (Model.Bodies == Reading::All &&
      (F->hasAttr<CUDADeviceAttr>() || isKernel(F) || isGivenDeviceCode(F)))
    return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (F->isConstexpr() || (Method && Method->getParent()->getName() == "dim3"))
    return true;
  return (F->isTemplated() || F->isTemplateInstantiation()) &&
         (isa<CXXConstructorDecl>(F) || mayBeAddress(F->getReturnType()));
}

using ArgumentTest = llvm::function_ref<bool(const TemplateArgument &)>;

bool anyInPack(ArrayRef<TemplateArgument> Arguments, ArgumentTest Test) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Each) {
    return Each.getKind() == TemplateArgument::Pack
               ? anyInPack(Each.getPackAsArray(), Test)
               : Test(Each);
  });
}

/// Of the template arguments of \p D, and of what lies around it.
bool anyArgumentOf(const DeclContext *D, ArgumentTest Test) {
  for (; !D->isFileContext(); D = D->getParent()) {
    const TemplateArgumentList *Arguments = nullptr;
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      Arguments = F->getTemplateSpecializationArgs();
    else if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
      Arguments = &Class->getTemplateArgs();
    if (Arguments && anyInPack(Arguments->asArray(), Test))
      return true;
  }
  return false;
}

bool isInstantiatedWithDeviceCode(const DeclContext *D) {
  return anyArgumentOf(D, [](const TemplateArgument &Each) {
    const CXXRecordDecl *Class =
        Each.getKind() == TemplateArgument::Type
            ? Each.getAsType().getNonReferenceType()->getAsCXXRecordDecl()
            : nullptr;
    return Class && holdsDeviceCode(Class);
  });
}

/// False for numbers, and for types that libraries alone have made in their own
/// namespaces. For float3, a library also finds the user's global functions.
bool mayBeUsers(const TemplateArgument &Argument) {
  if (Argument.getKind() != TemplateArgument::Type)
    return Argument.getKind() != TemplateArgument::Integral;
  const Type *T = Argument.getAsType().getNonReferenceType().getTypePtr();
  while (T->isPointerType() || T->isArrayType())
    T = T->getPointeeOrArrayElementType();
  const TagDecl *Named = T->getAsTagDecl();
  return Named
             ? !isInSystemHeader(Named) ||
                   Named->getEnclosingNamespaceContext()->isTranslationUnit() ||
                   anyArgumentOf(Named, mayBeUsers)
             : !T->isBuiltinType();
}

} // namespace

bool isListed(StringRef Name, StringRef Names) {
  return llvm::any_of(llvm::split(Names, ' '), [&](StringRef Entry) {
    return Entry.consume_back("*") ? Name.starts_with(Entry) : Name == Entry;
  });
}

bool isOfRuntime(const FunctionDecl *F) {
  // glibc declares strchr and its like for C++ with the C function's label.
  if (F->getBuiltinID() || F->isImplicit() || F->isExternC() ||
      F->hasAttr<AsmLabelAttr>())
    return true;
  ASTContext &AST = F->getASTContext();
  auto FileOf = [&](const Decl *D) {
    const SourceManager &Sources = AST.getSourceManager();
    return Sources.getFilename(Sources.getExpansionLoc(D->getLocation()));
  };
  StringRef File = FileOf(F), Folder = llvm::sys::path::parent_path(File);
  if (isListed(llvm::sys::path::filename(File), "__clang* cuda* curand*") ||
      File.contains("__warplint") || Folder.ends_with("cuda_wrappers"))
    return true;
  // The toolkit's folder is the one that has dim3. Its parts come before that.
  Folder.consume_back("/crt");
  DeclContextLookupResult Found =
      AST.getTranslationUnitDecl()->lookup(&AST.Idents.get("dim3"));
  return Found.empty() || llvm::any_of(Found, [&](const NamedDecl *D) {
           // Clang's own headers declare it too.
           const auto *Type = dyn_cast<RecordDecl>(D);
           return Type && llvm::sys::path::parent_path(
                              FileOf(Type->getDefinitionOrSelf())) == Folder;
         });
}

bool holdsDeviceCode(const CXXRecordDecl *Class) {
  if (isInSystemHeader(Class))
    return isInstantiatedWithDeviceCode(Class);
  // A class that is only named has not been instantiated.
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
      Instance && !Instance->hasDefinition())
    Class = Instance->getSpecializedTemplate()->getTemplatedDecl();
  return Class->hasDefinition() &&
         llvm::any_of(Class->getDefinition()->decls(), [](const Decl *Member) {
           const FunctionDecl *Method = Member->getAsFunction();
           return Method && isMarkedDevice(Method);
         });
}

bool isGivenDeviceCode(const FunctionDecl *F) {
  return F->isTemplateInstantiation() && modelOf(F).Bodies == Reading::All &&
         isInstantiatedWithDeviceCode(F);
}

bool needsInstantiation(const FunctionDecl *F) {
  return !isInSystemHeader(asWritten(F)) || isEntered(F) ||
         anyArgumentOf(F, mayBeUsers);
}

bool isRowMajor(const CXXRecordDecl *Class) {
  return !isInSystemHeader(Class) || modelOf(Class).RowMajor;
}

Treatment intrinsicNamed(StringRef Name) {
  using enum Treatment;
  static constexpr std::pair<Treatment, const char *> Table[] = {
      {Barrier, "__syncthreads* __syncwarp __threadfence* __nvvm_bar* "
                "__barrier_sync* __pipeline_wait_prior"},
      {Identity, "__cvta_* __nvvm_get_smem_pointer __builtin_expect* "
                 "__builtin_assume_aligned move forward addressof __addressof "
                 "__builtin_addressof __builtin_launder raw_pointer_cast"},
      {SpecialRegister, "__nvvm_read_ptx_sreg_*"},
      {Min, "min umin llmin ullmin fmin fminf"},
      {Max, "max umax llmax ullmax fmax fmaxf"},
      {Clamp, "clamp"},
      {Abs, "abs labs llabs fabs fabsf"},
      {Add, "__fadd_r* __dadd_r*"},
      {Subtract, "__fsub_r* __dsub_r*"},
      {Multiply, "__mul24 __umul24 __fmul_r* __dmul_r*"},
      {Divide, "__fdividef fdividef __fdiv_r* __ddiv_r*"},
      {MultiplyAdd, "fma fmaf __fmaf_r* __fma_r*"},
      {MultiplyHigh, "__mulhi __umulhi __mul64hi __umul64hi"},
      {Bits, "__popc* __clz* __ffs* __brev* __builtin_popcount* __builtin_clz* "
             "__builtin_ffs*"},
      {Math, "floor floorf ceil ceilf trunc truncf round roundf lround* rint* "
             "lrint* nearbyint* sqrt sqrtf log logf log2 log2f __log2f exp2 "
             "exp2f pow powf __powf fmod fmodf __float2int_r* __float2uint_r* "
             "__double2int_r* __int2float_r* __uint2float_r* __int2double_r*"},
      {Shuffle, "__shfl*"},
      {Ballot, "__ballot*"},
      {Any, "__any __any_sync"},
      {All, "__all __all_sync"},
      {ActiveMask, "__activemask"},
      {WarpUniform, "__reduce_*"},
      {Load, "__ldg __ldca __ldcg __ldcs __ldlu __ldcv __nvvm_ldg_*"},
      {Store, "__stcg __stcs __stwb __stwt"},
      {Atomic, "atomicAdd* atomicSub* atomicExch* atomicMin* atomicMax* "
               "atomicInc* atomicDec* atomicCAS* atomicAnd* atomicOr* "
               "atomicXor* __nv_atomic_fetch_* __nv_atomic_add __nv_atomic_sub "
               "__nv_atomic_min __nv_atomic_max __nv_atomic_exchange_n "
               "__nv_atomic_compare_exchange_n"},
      {MemCopy, "memcpy __builtin_memcpy"},
      {AsyncCopy, "__pipeline_memcpy_async"},
      {LinearTexture, "tex1Dfetch"},
  };
  for (auto [How, Names] : Table)
    if (isListed(Name, Names))
      return How;
  return Opaque;
}

Callee classify(const FunctionDecl *F) {
  Callee C;
  C.Name = F->getIdentifier() ? F->getName() : "";
  const FunctionDecl *Defined = F->getDefinition();
  const FunctionDecl *Written = Defined ? Defined : F;
  C.InToolkit = isInSystemHeader(Written) || (F->getBuiltinID() && !Defined);

  const LibraryModel &Model = modelOf(F);
  C.DiffersByThread = Model.DiffersByThread;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(F);
  bool Copies = Constructor ? Constructor->isCopyOrMoveConstructor()
                            : Method && (Method->isCopyAssignmentOperator() ||
                                         Method->isMoveAssignmentOperator());
  StringRef Class = Method ? Method->getParent()->getName() : "";
  if (Copies && (C.InToolkit || F->isDefaulted() || F->isTrivial()))
    C.How = Treatment::Copy;
  else if (Model.Bodies == Reading::AsGroup)
    C.How = Treatment::Group;
  else if (Class.starts_with("__cuda_builtin_"))
    C.How = Treatment::BuiltinVector;
  else if (!C.Name.empty() && isListed(C.Name, Model.Atomics))
    C.How = Treatment::Atomic;
  else if (C.InToolkit && &Model == &Runtime && C.Name.starts_with("make_") &&
           F->getDeclContext()->getRedeclContext()->isTranslationUnit())
    C.How = Treatment::MakeVector;
  else if (!Method &&
           (!Defined || (C.InToolkit && Model.Bodies != Reading::All)))
    C.How = intrinsicNamed(C.Name);
  if (C.How != Treatment::Opaque)
    return C;

  if (C.InToolkit && !isEntered(F))
    return C;
  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
  C.BodySkipped =
      Written->hasSkippedBody() || (Pattern && Pattern->hasSkippedBody());
  if (Defined && Defined->getBody()) {
    C.How = Treatment::Run;
    C.Definition = Defined;
  }
  return C;
}

HostModel hostModelOf(QualType Class) {
  using enum HostModel;
  static constexpr std::pair<HostModel, const char *> Table[] = {
      {String, "basic_string"},
      {Stream, "basic_istream basic_istringstream basic_stringstream"},
      {Vector, "vector vector_base host_vector device_vector"},
      {Iterator, "__normal_iterator"},
  };
  const CXXRecordDecl *Record = Class->getAsCXXRecordDecl();
  if (Record && isInSystemHeader(Record) &&
      modelOf(Record).Bodies != Reading::All)
    for (auto [Model, Names] : Table)
      if (isListed(Record->getName(), Names))
        return Model;
  return None;
}

/// Of a member of a class that has a model, or an operator on one.
static HostModel memberModelOf(const FunctionDecl *F) {
  using enum HostModel;
  OverloadedOperatorKind Operator = F->getOverloadedOperator();
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  HostModel Model =
      Method ? hostModelOf(Method->getFunctionObjectParameterType()) : None;
  for (const ParmVarDecl *P : F->parameters())
    if (!Method && Model == None)
      Model = hostModelOf(P->getType().getNonReferenceType());
  bool Compares = Operator == OO_EqualEqual || Operator == OO_ExclaimEqual;
  bool IsMember = Method && !Method->isStatic();
  bool Applies = Model == String   ? IsMember || Compares || Operator == OO_Plus
                 : Model == Stream ? isa<CXXConstructorDecl>(F) ||
                                         Operator == OO_GreaterGreater
                 : Model == Vector ? IsMember
                                   : Compares && !Method;
  return Applies ? Model : None;
}

HostModel hostModelOf(const FunctionDecl *F) {
  using enum HostModel;
  static constexpr std::pair<HostModel, const char *> Table[] = {
      {ToNumber, "atoi atol atoll atof strtol strtoll strtoul strtoull strtof "
                 "strtod strtold strtoimax strtoumax stoi stol stoll stoul "
                 "stoull stof stod stold"},
      {CString, "strlen __builtin_strlen strcmp strncmp strcasecmp strncasecmp "
                "strchr strrchr strstr strcpy strncpy strdup"},
      {Character, "tolower toupper isdigit isalpha isspace"},
      {Scan, "sscanf"},
      {Options, "getopt getopt_long getopt_long_only"},
      {Algorithm, "swap copy copy_n min max"},
      {RealFunction, "exp expf log10 log10f cbrt cbrtf sin sinf cos cosf tan "
                     "tanf asin asinf acos acosf atan atanf"},
      {Allocate, "malloc calloc aligned_alloc"},
      {AllocateOnDevice, "cudaMalloc cudaMallocManaged cudaMallocAsync "
                         "cudaMallocHost cudaHostAlloc"},
      {CurrentDevice, "cudaGetDevice cudaGetDeviceCount"},
      {DeviceProperties, "cudaGetDeviceProperties*"},
      {DeviceAttribute, "cudaDeviceGetAttribute"},
  };
  constexpr StringRef Statuses =
      "cudaError_t CUresult cublasStatus_t cudnnStatus_t cufftResult "
      "curandStatus_t cusolverStatus_t cusparseStatus_t ncclResult_t";
  const FunctionDecl *Defined = F->getDefinition();
  if (F->isNoReturn() && (!Defined || isInSystemHeader(Defined)))
    return Exit;
  if (!isInSystemHeader(Defined ? Defined : F->getFirstDecl()) &&
      !(F->getBuiltinID() && !Defined))
    return None;
  if (isa<CXXMethodDecl>(F) || !F->getIdentifier())
    return memberModelOf(F);
  for (auto [Model, Names] : Table)
    if (isListed(F->getName(), Names) && modelOf(F).Bodies != Reading::All)
      return Model;
  const auto *Status = F->getReturnType()->getAs<TypedefType>();
  return Status && isListed(Status->getDecl()->getName(), Statuses) ? Succeeds
                                                                    : None;
}

bool needsBody(const FunctionDecl *F) {
  return !isInSystemHeader(F) || isEntered(F) ||
         (F->isTemplated() && modelOf(F).Bodies == Reading::All);
}

} // namespace warplint
