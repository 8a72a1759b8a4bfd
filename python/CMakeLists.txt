# The package goes where Python looks under the prefix, which is only known when installing.
find_program(CIMSIM_PYTHON python3 HINTS /usr/bin REQUIRED)
execute_process(COMMAND ${CIMSIM_PYTHON} -c "import sysconfig; print(sysconfig.get_python_version())"
                OUTPUT_VARIABLE python_version OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
install(CODE "set(python_version ${python_version})")
install(CODE [[
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr/?$" AND EXISTS /etc/debian_version)
    set(python_packages lib/python3/dist-packages)
  elseif(CMAKE_INSTALL_PREFIX MATCHES "/usr/local/?$" AND EXISTS /etc/debian_version)
    set(python_packages lib/python${python_version}/dist-packages)
  else()
    set(python_packages lib/python${python_version}/site-packages)
  endif()
]])
install(DIRECTORY cimsim DESTINATION "\${python_packages}" PATTERN __pycache__ EXCLUDE)
