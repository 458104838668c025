#include "Program/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {

bool isKernel(const FunctionDecl *F) { return F->hasAttr<CUDAGlobalAttr>(); }

bool isInSystemHeader(const Decl *D) {
  return D->getASTContext().getSourceManager().isInSystemHeader(
      D->getLocation());
}

bool isInNamespace(const Decl *D, StringRef Name) {
  for (const DeclContext *C = D->getDeclContext(); C; C = C->getParent())
    if (const auto *N = dyn_cast<NamespaceDecl>(C); N && N->getName() == Name)
      return true;
  return false;
}

bool isMarkedDevice(const FunctionDecl *F) {
  const auto *Device = F->getAttr<CUDADeviceAttr>();
  return Device && !Device->isImplicit();
}

const FieldDecl *fieldNamed(const CXXRecordDecl *Class, StringRef Name) {
  if (!Class || !Class->hasDefinition())
    return nullptr;
  for (const FieldDecl *Field : Class->getDefinition()->fields())
    if (Field->getName() == Name)
      return Field;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const FieldDecl *Field =
            fieldNamed(Base.getType()->getAsCXXRecordDecl(), Name))
      return Field;
  return nullptr;
}

const FunctionDecl *asWritten(const FunctionDecl *F) {
  if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern())
    F = Pattern;
  return F->getDefinition() ? F->getDefinition() : F;
}

std::string kernelName(const FunctionDecl *F) {
  const NamedDecl *Named = asWritten(F);
  std::string Suffix;
  // Lambdas may lie in lambdas.
  while (const auto *Method = dyn_cast<CXXMethodDecl>(Named)) {
    const CXXRecordDecl *Class = Method->getParent();
    if (!Class->isLambda()) {
      if (Method->getOverloadedOperator() == OO_Call)
        Named = Class;
      break;
    }
    const auto *Around = dyn_cast<FunctionDecl>(Class->getDeclContext());
    if (!Around)
      return "lambda";
    Named = asWritten(Around);
    Suffix = "::lambda";
  }
  PrintingPolicy Policy = F->getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Named->printQualifiedName(Stream, Policy);
  return Name + Suffix;
}

std::vector<StringRef> directivesAt(SourceLocation Begin,
                                    const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Begin);
  constexpr StringRef LineEnds = "\r\n";
  StringRef Text = Sources.getBufferData(File);
  StringRef Above =
      Text.take_front(Text.take_front(Offset).find_last_of(LineEnds) + 1);
  std::vector<StringRef> Found;
  auto Read = [&](StringRef Comment) {
    if (StringRef Rest = Comment.split("warplint:").second; !Rest.empty())
      Found.push_back(Rest.trim());
  };
  Read(Text.slice(Offset, Text.find_first_of(LineEnds, Offset))
           .split("//")
           .second);
  while (!Above.empty()) {
    Above = Above.drop_back(Above.ends_with("\r\n") ? 2 : 1);
    StringRef Line = Above.substr(Above.find_last_of(LineEnds) + 1);
    Above = Above.drop_back(Line.size());
    Line = Line.trim();
    if (!Line.starts_with("/") && !Line.starts_with("*"))
      break;
    Read(Line);
  }
  return Found;
}

LaunchForm launchForm(const CallExpr *Call) {
  if (isa<CUDAKernelCallExpr>(Call))
    return LaunchForm::Chevrons;
  const FunctionDecl *F = Call->getDirectCallee();
  StringRef Name = F && F->getIdentifier() ? F->getName() : "";
  if (!Name.consume_front("cudaLaunch"))
    return LaunchForm::None;
  unsigned Count = Call->getNumArgs();
  if ((Name == "Kernel" || Name == "CooperativeKernel") && Count >= 5)
    return LaunchForm::ArgumentArray;
  if (Name == "KernelEx" && Count >= 2)
    return LaunchForm::ConfigAndList;
  return Name == "KernelExC" && Count == 3 ? LaunchForm::ConfigAndArray
                                           : LaunchForm::None;
}

const ValueDecl *namedBy(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl();
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return Member->getMemberDecl();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    return Construct->getConstructor();
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S))
    return Inherited->getConstructor();
  const auto *Lambda = dyn_cast<LambdaExpr>(S);
  return Lambda && !Lambda->isGenericLambda() ? Lambda->getCallOperator()
                                              : nullptr;
}

void walk(const Stmt *Root, NodeFilter Enter) {
  for (SmallVector<const Stmt *, 64> Rest{Root}; !Rest.empty();) {
    const Stmt *S = Rest.pop_back_val();
    if (!S || !Enter(S))
      continue;
    // Most nodes are of these kinds, and Clang's iterators are slow.
    if (isa<DeclRefExpr, IntegerLiteral>(S))
      continue;
    if (const auto *Cast = dyn_cast<CastExpr>(S)) {
      Rest.push_back(Cast->getSubExpr());
      continue;
    }
    if (const auto *Both = dyn_cast<BinaryOperator>(S)) {
      Rest.append({Both->getRHS(), Both->getLHS()});
      continue;
    }
    size_t First = Rest.size();
    if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
      Rest.push_back(Argument->getExpr());
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S))
      Rest.push_back(Member->getExpr());
    else
      llvm::copy(S->children(), std::back_inserter(Rest));
    std::reverse(Rest.begin() + First, Rest.end());
  }
}

void forEachNode(const Stmt *Root, NodeVisitor Visit) {
  walk(Root, [&](const Stmt *S) {
    Visit(S);
    return true;
  });
}

SmallVector<const Stmt *, 1> codeOf(const FunctionDecl *F) {
  SmallVector<const Stmt *, 1> Code;
  if (const auto *Constructor =
          dyn_cast_if_present<CXXConstructorDecl>(F->getDefinition()))
    for (const CXXCtorInitializer *I : Constructor->inits())
      Code.push_back(I->getInit());
  Code.push_back(F->getBody());
  return Code;
}

void forEachNodeOf(const FunctionDecl *F, NodeVisitor Visit) {
  for (const Stmt *Part : codeOf(F))
    forEachNode(Part, Visit);
}

const CXXDestructorDecl *destructorOf(QualType T) {
  const CXXRecordDecl *Class =
      T.isNull() ? nullptr
                 : T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && !Class->hasTrivialDestructor()
             ? Class->getDestructor()
             : nullptr;
}

} // namespace warplint
