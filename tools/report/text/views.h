// The text views of pathprof-show. Each is in the file of its name.
#pragma once

#include <cstddef>
#include <vector>

#include "tools/report/selection/like_threads.h"
#include "tools/report/text/report.h"

namespace pathprof {

void printSummary(Report& report);
void printOverview(Report& report);
void printFlat(Report& report);
void printTree(Report& report);
void printBottomUp(Report& report);
void printCallGraph(Report& report);
void printLocks(Report& report);
void printThreads(Report& report);
void printPaths(Report& report);
void printLoops(Report& report);
void printBranches(Report& report);
void printEdges(Report& report);
void printLines(Report& report);
void printAnnotatedSource(Report& report);
void printLatency(Report& report);
void printSlowest(Report& report);

// The short forms that the overview is made of.
void printWork(Report& report, size_t limit);
void printLibraryWork(Report& report, size_t limit);
void printWaiting(Report& report, size_t limit);
void printBusyThreads(Report& report, size_t limit);
void printTopFunctions(Report& report, size_t limit);
void printTopLines(Report& report, size_t limit);
void printTopLatencies(Report& report, size_t limit);
void printHeaviestStack(Report& report);
void printTopPaths(Report& report, size_t limit);

// The rows of --threads: like threads together or, with --top=0, each thread.
std::vector<LikeThreads> threadRows(const Report& report);

// The summary, the views that the options ask for, and the notes.
void printReport(Report& report);

}  // namespace pathprof
