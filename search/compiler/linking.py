"""Compiling a kernel and all its helpers as one program.

By default numba optimises every function, with all that it calls, and makes machine code for it,
so a helper five calls deep is compiled six times. Here a helper stays as plain LLVM IR, and only
the kernel is optimised. Its helpers are then private to it, which lets LLVM change their calls.
"""

import gc
from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from search.compiler.inference import OURS
from search.compiler.symbols import describe, title_of

OBJECTS_PER_COLLECTION = 50_000


class _WithoutEngine:
    """A code generator, for a library that is never loaded and so has no environment to set."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _Library(JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        describe(module, self.name)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _HelperLibrary(_Library):
    @property
    def codegen(self) -> Any:
        return _WithoutEngine(self._codegen)

    def add_ir_module(self, module: Any) -> None:
        # What `inline` does not ask for stays a call: LLVM's time grows faster than a function.
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def finalize(self) -> None:
        # A helper keeps only its own code. Copies of all that it calls would fill the memory.
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        libraries = [self]
        for library in libraries:
            if isinstance(library, _HelperLibrary):
                called = dict.fromkeys(library._linking_libraries)
                libraries += [other for other in called if other not in libraries]
        module = self._final_module.clone()
        for library in libraries[1:]:
            if isinstance(library, _HelperLibrary):
                module.link_in(library._final_module, preserve=True)
        # Last, because only those of numba's own functions that are already called get linked.
        for library in libraries:
            if not isinstance(library, _HelperLibrary):
                module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = binding.Linkage.linkonce_odr
        return module


class _KernelLibrary(_Library):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal
        # Loops here run over a few set bits, so unrolling and vectorising only cost time.
        options = binding.create_pipeline_tuning_options(speed_level=2)
        options.loop_unrolling = options.loop_interleaving = False
        options.loop_vectorization = options.slp_vectorization = False
        passes = binding.create_pass_builder(self._codegen._tm, options)
        passes.getModulePassManager().run(self._final_module, passes)


class _Pipeline(Compiler):
    library_class: type[JITCodeLibrary]

    def compile_extra(self, function: Any) -> Any:
        OURS.add(function)
        library = self.library_class(self.state.targetctx.codegen(), title_of(function))
        library.enable_object_caching()
        self.state.library = library
        # The annotation holds on to all of numba's intermediate code.
        return super().compile_extra(function)._replace(type_annotation=None)


class HelperPipeline(_Pipeline):
    library_class = _HelperLibrary


class KernelPipeline(_Pipeline):
    library_class = _KernelLibrary

    def compile_extra(self, function: Any) -> Any:
        # numba makes millions of objects, and collecting at Python's pace takes 7% of its time.
        usual = gc.get_threshold()
        gc.set_threshold(OBJECTS_PER_COLLECTION)
        try:
            return super().compile_extra(function)
        finally:
            gc.set_threshold(*usual)
