// Runs a C++ solution on one input after another. `runner/session.rs` defines the protocol.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace stonetrace {

// These are in runtime.cpp.
void start_worker(const char* stdout_path);
const char* read_input();
void write_answer(const char* json);

inline std::string to_json(bool value) { return value ? "true" : "false"; }

inline std::string to_json(const std::string& text) {
    std::string quoted = "\"";
    for (char character : text.substr(0, 80)) {
        quoted += character < ' ' || character > '~' || character == '"' || character == '\\' ? '?' : character;
    }
    return quoted + "\"";
}

inline std::string to_json(const char* text) { return to_json(std::string(text)); }

template <class Number> std::string to_json(Number value) { return std::to_string(value); }

template <class EntryPoint> int serve(const char* stdout_path, EntryPoint entry_point) {
    using Row = std::conditional_t<
        std::is_invocable_v<EntryPoint, std::vector<int>&>, std::vector<int>,
        std::conditional_t<std::is_invocable_v<EntryPoint, std::vector<long>&>, std::vector<long>, std::vector<long long>>>;
    start_worker(stdout_path);
    while (true) {
        const char* input = read_input();
        Row values;
        for (char* end; *input == ' '; input = end) values.push_back(std::strtol(input, &end, 10));
        // The copy has no spare capacity, so the sanitizer reports an index past its end.
        Row piles = values;
        write_answer(to_json(entry_point(piles)).c_str());
    }
}

}  // namespace stonetrace
