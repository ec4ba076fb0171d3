# Turns a command's --help, as CLI11 lays it out, into a man page, so that the two cannot differ.
# Usage: awk -v program=PATH -v version=VERSION -v output=PAGE -f from_help.awk

function escape(text) {
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  return text ~ /^[.']/ ? "\\&" text : text
}

function put(text) { print text > output }

function isDescription(line) { return match(line, /^ +/) && RLENGTH == kColumn }

function putEntry(term, description) {
  sub(/^ +/, "", term)
  sub(/ +$/, "", term)
  gsub(/,-/, ", -", term)
  sub(/\.$/, "", description)
  put(".TP\n\\fB" escape(term) "\\fR\n" escape(description) ".")
}

BEGIN {
  kColumn = 30  # Descriptions begin after it, on the next line if the term is too long.
  name = program
  sub(/.*\//, "", name)
  command = "\"" program "\" --help"
  while ((command | getline line) > 0) lines[++count] = line
  if (close(command) != 0 || count == 0) exit 1

  summary = lines[1]
  sub(/\.( .*)?$/, "", summary)
  put(".TH " toupper(name) " 1 \"\" \"pathprof " version "\" \"User Commands\"\n.ad l\n.nh")
  put(".SH NAME\n" name " \\- " escape(tolower(substr(summary, 1, 1)) substr(summary, 2)))
  for (usage = 1; usage <= count && lines[usage] !~ /^Usage: /; ++usage) continue
  put(".SH SYNOPSIS\n" escape(substr(lines[usage], 8)) "\n.SH DESCRIPTION")
  for (i = 1; i < usage; ++i) put(lines[i] == "" ? ".PP" : escape(lines[i]))

  for (i = usage + 1; i <= count; ++i) {
    line = lines[i]
    if (line == "") {
      if (lines[i + 1] ~ /^[^ ].*[^:]$/) put(".PP")
    } else if (line ~ /^[^ ].*:$/) {
      sub(/:$/, "", line)
      put(".SH " (line == "Positionals" ? "ARGUMENTS" : escape(toupper(line))))
    } else if (line !~ /^ / || isDescription(line)) {
      sub(/^ +/, "", line)
      put(escape(line))
    } else if (isDescription(lines[i + 1])) {
      putEntry(line, substr(lines[++i], kColumn + 1))
    } else if (substr(line, kColumn, 2) ~ /^ [^ ]/ && (line ~ /^  -/ || line ~ /[^ ]  /)) {
      putEntry(substr(line, 1, kColumn), substr(line, kColumn + 1))
    } else {
      put(".EX\n" escape(line) "\n.EE")
    }
  }
  put(".SH SEE ALSO\n.BR pathprof (7)")
}
