# Installs the licences of libraries that are compiled in, where the system keeps them as Debian does.
# They are taken from there, so that they are those of the versions that were used.
function(install_notices folder component)
  foreach(package nlohmann-json3-dev libcli11-dev libxxhash-dev libspdlog-dev libfmt-dev)
    install(FILES /usr/share/doc/${package}/copyright RENAME ${package} OPTIONAL
            DESTINATION ${folder} COMPONENT ${component})
  endforeach()
endfunction()
