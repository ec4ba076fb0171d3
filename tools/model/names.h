// Function names as people read them.
#pragma once

#include <string>
#include <string_view>

namespace pathprof {

// "_ZN3geo4areaEi" gives "geo::area(int)". A symbol that is not mangled gives itself.
std::string demangle(std::string_view symbol);

// A name without its return type, inline namespaces and tags, and with "std::string" for that type.
struct NameParts {
  std::string name;             // With its scopes and template arguments.
  std::string parameters = {};  // In their brackets.
  bool is_demangled = false;
  bool is_method = false;  // It is a constructor, a destructor or const, so its scope is a class.
};

NameParts nameParts(std::string_view symbol);

// Leaves out the return type, the parameters and the template arguments, for where room is short:
// "std::vector<…>::push_back".
std::string shortName(std::string_view symbol);

// One constructor or destructor is compiled to up to three functions of one name. This gives the
// symbol of the base one, and leaves any other symbol as it is.
std::string baseVariant(std::string_view symbol);

// "deleting" or "complete" for the other two, and otherwise nothing.
std::string_view structorVariant(std::string_view symbol);

// Whether the compiler made it to call another function, whose lines it borrows: a thunk, or a
// deleting or complete destructor.
bool isForwarder(std::string_view symbol);

// Whether it is the body of a lambda.
bool isLambda(std::string_view symbol);

}  // namespace pathprof
