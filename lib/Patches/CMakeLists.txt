# Everything that changes how Clang behaves, or leans on its insides. Each patch
# gives its reason and names its test. Review them all when LLVM is upgraded.
add_library(warplintPatches STATIC Errors.cpp ErrorWatch.cpp Linking.cpp
  Skipping.cpp)
target_link_libraries(warplintPatches PUBLIC warplintProgram)

# Sends calls of `symbol` to the sources of `target`, which know it as the macro
# `name`. See Wrap.h.
function(wrap target name symbol)
  target_compile_definitions(${target} PRIVATE ${name}="${symbol}")
  target_link_options(${target} INTERFACE LINKER:--wrap=${symbol})
endfunction()

# Clang linked statically, with the rules of Leniency.cpp lifted. Such a program
# also starts several times faster than one that loads libLLVM.
add_library(warplintLenientClang OBJECT Hurrying.cpp Leniency.cpp TidyRegistry.cpp)
wrap(warplintLenientClang SYMBOL_PREFERENCE _ZN5clang8SemaCUDA18IdentifyPreferenceEPKNS_12FunctionDeclES3_)
wrap(warplintLenientClang SYMBOL_CHECK_OVERLOAD _ZN5clang4Sema13CheckOverloadEPNS_5ScopeEPNS_12FunctionDeclERKNS_12LookupResultERPNS_9NamedDeclEb)
wrap(warplintLenientClang SYMBOL_CHECK_INITIALIZER _ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE)
wrap(warplintLenientClang SYMBOL_CHECK_CALL _ZN5clang8SemaCUDA9CheckCallENS_14SourceLocationEPNS_12FunctionDeclE)
wrap(warplintLenientClang SYMBOL_BINARY_OPERATION _ZN5clang4Sema21CreateOverloadedBinOpENS_14SourceLocationENS_18BinaryOperatorKindERKNS_17UnresolvedSetImplEPNS_4ExprES7_bbPNS_12FunctionDeclE)
wrap(warplintLenientClang SYMBOL_IS_ARGUMENT_LIST _ZN5clang6Parser22isTemplateArgumentListEj)
wrap(warplintLenientClang SYMBOL_COMPLETED_EXPR _ZN5clang4Sema18CheckCompletedExprEPNS_4ExprENS_14SourceLocationEb)
wrap(warplintLenientClang SYMBOL_INITIALIZER _ZNK5clang4Expr21EvaluateAsInitializerERNS_7APValueERKNS_10ASTContextEPKNS_7VarDeclERN4llvm15SmallVectorImplISt4pairINS_14SourceLocationENS_17PartialDiagnosticEEEEb)
target_link_options(warplintLenientClang INTERFACE
  LINKER:--gc-sections LINKER:--as-needed -no-pie -static-libstdc++ -static-libgcc)
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a
                   ${LLVM_LIBRARY_DIR}/libLLVM[A-Z]*.a)
list(FILTER archives EXCLUDE REGEX "clangTidy.+\\.a$|Daemon|clangDoc")
if(WARPLINT_PORTABLE)
  set(compression ${LLVM_LIBRARY_DIR}/libz.a ${LLVM_LIBRARY_DIR}/libzstd.a)
else()
  set(compression z -l:libzstd.so.1)
endif()
target_link_libraries(warplintLenientClang INTERFACE
  -Wl,--start-group ${archives} -Wl,--end-group ${compression}
  -pthread ${CMAKE_DL_LIBS} rt)

add_library(warplintClangdPatches OBJECT Clangd.cpp)
target_link_libraries(warplintClangdPatches PUBLIC warplintAnalysis warplintPatches
  warplintScan)
wrap(warplintClangdPatches SYMBOL_IS_FAST _ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE)
wrap(warplintClangdPatches SYMBOL_TIDY_OPTIONS _ZN5clang6clangd21getTidyOptionsForFileEN4llvm12function_refIFvRNS_4tidy16ClangTidyOptionsENS1_9StringRefEEEES6_)
wrap(warplintClangdPatches SYMBOL_INFER _ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_19CompilationDatabaseESt14default_deleteIS2_EE)
wrap(warplintClangdPatches SYMBOL_MANGLE _ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE)
wrap(warplintClangdPatches SYMBOL_PREPARE _ZN5clang6clangd23prepareCompilerInstanceESt10unique_ptrINS_18CompilerInvocationESt14default_deleteIS2_EEPKNS_19PrecompiledPreambleES1_IN4llvm12MemoryBufferES3_ISA_EENS9_18IntrusiveRefCntPtrINS9_3vfs10FileSystemEEERNS_18DiagnosticConsumerE)
wrap(warplintClangdPatches SYMBOL_PUBLISH _ZN5clang6clangd6toJSONERKNS0_24PublishDiagnosticsParamsE)
wrap(warplintClangdPatches SYMBOL_PREAMBLE _ZN5clang19PrecompiledPreamble5BuildERKNS_18CompilerInvocationEPKN4llvm12MemoryBufferENS_14PreambleBoundsENS4_18IntrusiveRefCntPtrINS_17DiagnosticsEngineEEENS9_INS4_3vfs10FileSystemEEESt10shared_ptrINS_22PCHContainerOperationsEEbNS4_9StringRefERNS_17PreambleCallbacksE)

# These headers stand in for those that Clang's CUDA wrapper includes, which
# finds them because it is copied beside them.
file(GLOB headers CONFIGURE_DEPENDS headers/*)
foreach(header ${headers} ${clang_headers}/__clang_cuda_runtime_wrapper.h)
  get_filename_component(name ${header} NAME)
  configure_file(${header}
    ${PROJECT_BINARY_DIR}/share/warplint/include/__warplint/wrapper/${name} COPYONLY)
endforeach()
