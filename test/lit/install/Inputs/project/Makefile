CFLAGS = -O2 -Wall -Werror
CXXFLAGS = $(CFLAGS)
ASFLAGS = -Werror

app: main.o collatz.o limit.o
	$(CXX) -Werror $^ -o $@
