// The text views of pathprof-show. Each is in the file of its name.
#pragma once

#include <cstddef>

#include "tools/report/text/report.h"

namespace pathprof {

void printSummary(Report& report);
void printOverview(Report& report);
void printFlat(Report& report);
void printTree(Report& report);
void printBottomUp(Report& report);
void printCallGraph(Report& report);
void printThreads(Report& report);
void printPaths(Report& report);
void printLoops(Report& report);
void printBranches(Report& report);
void printEdges(Report& report);
void printLines(Report& report);
void printAnnotatedSource(Report& report);

// The short forms that the overview is made of.
void printTopFunctions(Report& report, size_t limit);
void printHeaviestStack(Report& report);
void printTopPaths(Report& report, size_t limit);

// "main" or "worker (8 threads)".
std::string threadLabel(const ThreadProfile& thread);

// The summary, the views that the options ask for, and the notes.
void printReport(Report& report);

}  // namespace pathprof
