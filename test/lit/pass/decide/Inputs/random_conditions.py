"""Writes a program of random conditions, and holds its profile to what they must have done.

Usage: random_conditions.py SEED COMPILER_COMMAND...

Each operand has a text of its own, and a value that depends only on the round. So this script can
say how often each held, and how often any formula of them did that the optimiser made one branch.
"""

import collections
import json
import random
import re
import subprocess
import sys

ROUNDS = 64
seed, compiler = int(sys.argv[1]), sys.argv[2:]
dice = random.Random(seed)
inputs = [[dice.randrange(4) for _ in range(8)] for _ in range(ROUNDS)]
values = {}  # By an operand's text: a function of the round's input.
definitions = ["#define FLIP(x) (!(x))", "#define BOTH(x, y) ((x) && (y))",
               "#define CHECK(x) if (!(x)) miss()"]
without_branch = set()  # The last operand of a value.


def operand():
    """Its text, and a function that evaluates it and notes that."""
    number, place, limit = len(values), dice.randrange(8), dice.randrange(1, 4)
    inner = None
    kind = dice.randrange(10)
    if kind == 8:
        text, value = f"FLIP(in[{place} + 0 * {number}])", lambda row: not row[place]
    elif kind == 9:
        text = f"BOTH(in[{place}], get({limit}, {number}))"
        value = lambda row: row[place] and row[limit]  # noqa: E731
    elif kind == 0:
        text, value = f"get({place}, {number})", lambda row: row[place]
    elif kind == 1:
        text, value = f"in[{place} + 0 * {number}]", lambda row: row[place]
    elif kind in (2, 3):  # These can become a switch.
        text, value = f"first == {limit} + 0 * {number}", lambda row: row[0] == limit
    elif kind == 4:
        definitions.append(f"#define NOT{number} (!(in[{place}] < {limit}))")
        text, value = f"NOT{number}", lambda row: row[place] >= limit
    elif kind == 5:
        values[f"reserved {number}"] = None
        body, inner, last = expression(2)
        without_branch.add(last)
        kind_of_result = dice.choice(["int", "bool"])
        definitions.append(f"static {kind_of_result} is{number}(int first) {{ return {body}; }}")
        text, value = f"is{number}(first)", lambda row: inner(row, collections.Counter())
    else:
        text, value = f"in[{place}] < {limit} + 0 * {number}", lambda row: row[place] < limit
    values[text] = value

    def evaluate(row, seen):
        held = bool(inner(row, seen) if inner else value(row))
        seen[text, held, id(row)] += 1
        return held
    return text, evaluate, text


def expression(depth):
    """As `operand`, and third the text of its last operand."""
    kind = dice.randrange(6) if depth > 0 else 0
    if kind == 0:
        return operand()
    left, first, last = expression(depth - 1)
    if kind == 1:
        return f"!({left})", lambda row, seen: not first(row, seen), last
    right, second, last = expression(depth - 1)
    if kind < 4:
        text = f"({left} && {right})"
        return text, lambda row, seen: first(row, seen) and second(row, seen), last
    return f"({left} || {right})", lambda row, seen: first(row, seen) or second(row, seen), last


FORMS = ["if ({}) hit();", "if ({}) hit(); else miss();", "if ({}) sum++;",
         "while ({}) {{ if (always) break; }}", "for (int k = 0; {}; k++) {{ if (always) break; }}",
         "sum = 0; do {{ if (again()) break; }} while ({});", "{} ? hit() : miss();",
         "result = {};", "CHECK({});"]
statements, evaluators = [], []
for _ in range(60):
    form = dice.choice(FORMS)
    text, evaluate, last = expression(3)
    if form.startswith("result"):
        without_branch.add(last)
    if form.startswith("CHECK"):  # clang 19 gives all of it one location.
        without_branch.update(each for each in values if each in text)
    statements.append(form.format(text))
    evaluators.append(evaluate)

rows = ", ".join("{" + ", ".join(map(str, row)) + "}" for row in inputs)
with open("random.c", "w") as out:
    print("#include <stdbool.h>\n#define APART __attribute__((noinline))\n"
          f"int in[8], sum, rows[][8] = {{{rows}}};\nvolatile int always = 1, result;\n"
          "APART int get(int place, int unused) { result = unused; return in[place]; }\n"
          "APART void hit(void) { result = 1; }\nAPART void miss(void) { result = 0; }\n"
          "APART int again(void) { return sum++; }", *definitions,
          "APART void play(int first) {", *statements, "}\nint main(void) {\n"
          f"for (int i = 0; i < {ROUNDS}; i++) {{\n__builtin_memcpy(in, rows[i], sizeof in);\n"
          "play(in[0]);\n}\n}", sep="\n", file=out)
subprocess.run(["rm", "-f", "default.profpb"], check=True)
subprocess.run([*compiler, "-w", "-g", "random.c", "-o", "random"], check=True)
subprocess.run("./random", check=True)
report = json.loads(subprocess.check_output(["pathprof-show", "--json", "--branches"]))

seen = collections.Counter()
for row in inputs:
    for evaluate in evaluators:
        evaluate(row, seen)
names = sorted((text for text in values if values[text]), key=len, reverse=True)
any_name = re.compile("|".join(map(re.escape, names)))
tally = collections.Counter()
told = set()
for branch in report["branches"]:
    parts = any_name.findall(branch["text"])
    if not parts or re.search(r"always|again|CHECK|, test \d|BOTH.*its test", branch["text"]):
        continue
    # clang's coverage gives the last operand of a value a branch, which looks like a macro's.
    text = branch["text"].removesuffix(", its test")
    formula = any_name.sub(lambda match: f"values[{match[0]!r}](row)", text)
    formula = formula.replace("&&", "and").replace("||", "or").replace("!", " not ")
    made = [row for row in inputs if seen[parts[0], True, id(row)] + seen[parts[0], False, id(row)]]
    held = sum(bool(eval(formula, {"values": values, "row": row})) for row in made)
    truth = {"yes": held, "no": len(made) - held}
    counts = {arm["label"]: arm["count"] for arm in branch["arms"]}
    is_right = counts == truth
    # The optimiser can work out an operand on some of the ways to it, or on all.
    is_bound = "-O0" not in compiler and all(counts[key] <= truth[key] for key in truth)
    if not is_right and not is_bound:
        sys.exit(f"line {branch['line']}: {branch['text']} has {counts}, and not {truth}")
    tally["right" if is_right else f"fewer, {branch['certainty']}", branch["kind"]] += 1
    told.update(parts)

print(dict(tally))
missing = {text for text, _, _ in +seen} - told - without_branch
if "-O0" in compiler and missing:
    sys.exit(f"no decision for {missing}")
verdicts = collections.Counter(verdict for verdict, _ in tally.elements())
if verdicts["right"] < max(30, 20 * verdicts["fewer, exact"]):
    sys.exit("too few decisions have their true counts")
