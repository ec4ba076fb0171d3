struct order {
  long items[4];
};

int discount(int price);
int tax(int price);
int (*rounder(int kind))(int);
long total(struct order order);
long sum(int count, ...);
int interpret(const unsigned char* code);
void copy(char* to, const char* from, int size);
int checked(int value);
int tally(int times);
extern volatile int sink;
