# Writes the man page, with the commands and options that COMMAND's own --help gives.
execute_process(COMMAND ${COMMAND} --version OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND ${COMMAND} --help OUTPUT_VARIABLE help)
string(REPLACE "-" "\\-" help "${help}")
string(REGEX REPLACE "\nExit status: " "\n.SH EXIT STATUS\n" help "${help}")
string(REGEX REPLACE "\n+([A-Z][a-z ]+):\n" "\n.SS \\1\n" help "${help}")
# An entry is a term and, after two spaces or more, its meaning, which may run on.
string(REGEX REPLACE "\n    +" " " help "${help}")
string(REGEX REPLACE "\n  (play|init|check|diff) +\\\\" "\n  \\1 \\\\" help "${help}")
string(REPLACE "init  \\" "init \\" help "${help}")
string(REGEX REPLACE "\n  (([^ \n]+ ?)+) *" "\n.TP\n\\\\fB\\1\\\\fR\n" help "${help}")
configure_file(${CMAKE_CURRENT_LIST_DIR}/rastertime.1.in rastertime.1 @ONLY)
