//! DXIL lowering and SPIR-V pointer-cast legalisation.
