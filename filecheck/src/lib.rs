//! A drop-in for LLVM's FileCheck.
