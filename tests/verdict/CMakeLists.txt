add_executable(make_fleet make_fleet.cpp)
target_link_libraries(make_fleet PRIVATE test_support)
