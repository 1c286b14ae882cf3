# Makes one page of the files in this folder, and writes it to OUTPUT as an array in C.
#
# The modules become one: their imports are dropped and main.js comes last. So no two may declare
# the same name, and only main.js may use another module as it loads.
set(folder ${CMAKE_CURRENT_LIST_DIR})
file(GLOB modules ${folder}/*.js)
list(REMOVE_ITEM modules ${folder}/main.js ${folder}/types.js)
foreach(module ${modules} ${folder}/main.js)
  file(READ ${module} text)
  string(APPEND script "\n${text}")
endforeach()
string(REGEX REPLACE "\nimport [^;]*;" "" script "${script}")
string(REPLACE "\nexport " "\n" script "${script}")
file(READ ${folder}/page.html page)
foreach(sheet theme.css page.css)
  file(READ ${folder}/${sheet} style)
  string(REPLACE "<link rel=\"stylesheet\" href=\"${sheet}\" />" "<style>\n${style}</style>" page
                 "${page}")
endforeach()
string(REPLACE "<script type=\"module\" src=\"main.js\">" "<script type=\"module\">${script}" page
               "${page}")
string(REGEX REPLACE " *</body>.*" "" page "${page}")
string(HEX "${page}" digits)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT} "#include <stddef.h>\nconst unsigned char rt_page_code[] = {${bytes}};\n"
                     "const size_t rt_page_code_size = sizeof rt_page_code;\n")
