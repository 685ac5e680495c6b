cmake_minimum_required(VERSION 3.17)
project(collatz C)

option(PGO_TRAIN "Instrument the program, and add the target 'profile'" OFF)
set(PGO_PROFILE "" CACHE FILEPATH "Optimise with this profile")

add_executable(collatz ../collatz.c)

if(PGO_TRAIN)
  find_program(PROFMERGE profmerge REQUIRED)
  target_compile_options(collatz PRIVATE -fprofile-generate)
  target_link_options(collatz PRIVATE -fprofile-generate)
  set(train ${CMAKE_COMMAND} -E env LLVM_PROFILE_FILE=raw/%p.profraw $<TARGET_FILE:collatz>)
  add_custom_target(profile
    # The runs of an earlier build would count too.
    COMMAND ${CMAKE_COMMAND} -E rm -rf raw
    COMMAND ${train} 1000
    COMMAND ${train} 30000
    COMMAND ${PROFMERGE} merge -o collatz.profdata raw
    BYPRODUCTS collatz.profdata
    VERBATIM)
  add_dependencies(profile collatz)
elseif(PGO_PROFILE)
  target_compile_options(collatz PRIVATE -fprofile-use=${PGO_PROFILE})
  set_source_files_properties(../collatz.c PROPERTIES OBJECT_DEPENDS ${PGO_PROFILE})
endif()
