install(TARGETS semtune semtune_cli)
install(TARGETS semtune_worker RUNTIME DESTINATION ${CMAKE_INSTALL_LIBEXECDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY cache_schema DESTINATION ${CMAKE_INSTALL_DATADIR}/semtune)
