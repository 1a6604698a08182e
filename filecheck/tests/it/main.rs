//! FileCheck as its users see it. One binary, so that it links once.

mod against_llvm;
mod diff;
mod fuzz;
mod generate;
mod hints;
mod library;
mod limits;
mod lint;
mod program;
mod support;
