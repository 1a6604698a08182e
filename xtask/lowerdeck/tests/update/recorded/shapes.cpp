// RUN: clang -cc1 -triple arm64-apple-ios -O1 -emit-llvm %s -o - | FileCheck %s
#include "shapes.h"
int declared(int) __attribute__((cold));

// Halves.
//
unsigned
halve(unsigned x) { return x / 2; }

#define CONSTANT(name) int name() { return 1; }
CONSTANT(one)
namespace inner {
extern "C" {
int two() { return 2; } int three() { return 3; }
}
}

template <class T> struct Box {
  T zero() { return 0; }
  T four() { return 4; }
};
template struct Box<int>;
