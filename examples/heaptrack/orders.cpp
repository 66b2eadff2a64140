// A small order service with a leak, for trying out heaptrack.
#include <map>
#include <string>
#include <vector>

struct Receipt {
    char text[400];
};

static Receipt *last_receipt;

static std::string make_key(int customer)
{
    return "customer-number-" + std::to_string(customer);
}

static void print_receipt(int order)
{
    last_receipt = new Receipt{}; // the previous one is never deleted
    last_receipt->text[0] = static_cast<char>(order);
}

__attribute__((noinline)) static void take_order(std::map<std::string, int> &counts, int order)
{
    counts[make_key(order % 100)]++;
    if (order % 4 == 0)
        print_receipt(order);
}

__attribute__((noinline)) static long sum_prices(int count)
{
    std::vector<long> prices;
    for (int i = 0; i < count; i++)
        prices.push_back(i);
    return prices.back();
}

int main(int argc, char **argv)
{
    int orders = argc > 1 ? std::stoi(argv[1]) : 2000;
    std::map<std::string, int> counts;
    long sum = sum_prices(30000);
    for (int order = 0; order < orders; order++)
        take_order(counts, order);
    return sum + last_receipt->text[0] == 0;
}
