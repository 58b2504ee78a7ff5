cmake_minimum_required(VERSION 3.20)
project(atomics C)

find_package(roofbench 1 REQUIRED)
roofbench_add_plugin(atomics SOURCES atomics.c EMBED atomics.hip arch.toml)
