cc_library(name = "collatz", srcs = ["collatz.c"])
cc_binary(name = "app", srcs = ["main.cpp", "limit.S"], deps = [":collatz"])
