// A C++ program to record for the benchmark: templates, inlining, overloads and two threads.
#include <algorithm>
#include <cstdio>
#include <map>
#include <regex>
#include <string>
#include <thread>
#include <vector>

namespace
{

struct Record {
    std::string key;
    long number;
};

long sort_records(long count)
{
    std::vector<Record> records;
    for (long i = 0; i < count; i++)
        records.push_back({std::to_string(i * 7919 % 10007), i});
    std::sort(records.begin(), records.end(),
              [](const Record &a, const Record &b) { return a.key < b.key; });
    return records[0].number;
}

long count_keys(long count)
{
    std::map<std::string, long> sums;
    for (long i = 0; i < count; i++)
        sums[std::to_string(i % 5003)] += i;
    return static_cast<long>(sums.size());
}

long count_keys(long count, const std::regex &pattern)
{
    long matches = 0;
    for (long i = 0; i < count; i++)
        matches += std::regex_search("abababc" + std::to_string(i), pattern);
    return matches;
}

} // namespace

int main()
{
    long first = 0;
    std::thread sorter([&] { first = sort_records(2000000); });
    long keys = count_keys(4000000) + count_keys(500000, std::regex("(a|b)*c[0-9]+"));
    sorter.join();
    std::printf("%ld\n", first + keys);
}
