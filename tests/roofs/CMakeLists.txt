set(plugins ${PROJECT_SOURCE_DIR}/plugins)
target_sources(roofs_tests PRIVATE ${plugins}/compute/model.cpp ${plugins}/memory/levels.cpp ${plugins}/memory/steps.cpp)
target_include_directories(roofs_tests PRIVATE ${plugins})
