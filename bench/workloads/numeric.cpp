// WHAT: numeric kernels whose speed depends on inlining and on vectorised loops
// NEEDS: libeigen3-dev
// CLOCK: ::solve,diffuse
// BUILD: $CXX -std=c++17 -DNDEBUG -I/usr/include/eigen3 numeric.cpp -o prog
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cstdio>
#include <cstdlib>
#include <vector>

static double solve(int n, int seed) {
  Eigen::MatrixXd a(n, n);
  for (int i = 0; i < n * n; i++) a(i) = (i * 31 + seed) % 97 / 97.0;
  const Eigen::MatrixXd positive = a * a.transpose() + Eigen::MatrixXd::Identity(n, n);
  return positive.llt().solve(Eigen::VectorXd::Ones(n)).sum();
}

static float diffuse(std::vector<float>& heat, int steps) {
  std::vector<float> next(heat.size());
  for (int step = 0; step < steps; step++) {
    for (size_t i = 1; i + 1 < heat.size(); i++) {
      const float value = 0.25f * heat[i - 1] + 0.5f * heat[i] + 0.25f * heat[i + 1];
      next[i] = value < 1 ? 1 : value;
    }
    heat.swap(next);
  }
  return heat[heat.size() / 2];
}

int main(int argc, char** argv) {
  double sum = 0;
  for (int round = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 60; round > 0; round--) {
    std::vector<float> heat(4096);
    for (size_t i = 0; i < heat.size(); i++) heat[i] = (i * round) % 50;
    sum += solve(256, round) + diffuse(heat, 2000);
  }
  std::printf("%.3f\n", sum);
}
