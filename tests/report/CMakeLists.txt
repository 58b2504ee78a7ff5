target_sources(report_tests PRIVATE runs.cpp)
