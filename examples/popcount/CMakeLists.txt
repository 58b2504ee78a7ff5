cmake_minimum_required(VERSION 3.20)
project(popcount CXX)

find_package(roofbench 1 REQUIRED)
roofbench_add_plugin(popcount SOURCES popcount.cpp EMBED popcount.hip arch.toml)
