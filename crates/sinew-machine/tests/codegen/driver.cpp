// Runs generated steppers as script.rs describes. machines.hpp includes them and defines MACHINES.

#include "machines.hpp"

#include <cstdio>
#include <cstring>
#include <iostream>

using Word = unsigned long long;

static char letter;
static Word id, argument;

static bool next_command() { return static_cast<bool>(std::cin >> letter >> id >> argument); }

template <typename To, typename From>
static To same_bits(From from) {
    static_assert(sizeof(To) == sizeof(From), "the sizes differ");
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

static unsigned bits(float value) { return same_bits<unsigned>(value); }

static void print_text(const char* text) {
    std::printf("n");
    for (; *text; ++text) std::printf(" %d", static_cast<unsigned char>(*text));
    std::printf("\n");
}

template <typename Event>
static void print_event(const Event& event) {
    if (event.cycle) {
        std::printf("c %d\n", int(event.from));
    } else {
        std::printf("t %d %d %d %u %llu\n", int(event.from), int(event.to),
                    event.transition ? event.transition->index : -1, bits(event.blend), Word(event.offset));
    }
}

template <typename Machine>
static void print_layers(const typename Machine::Stepper& stepper) {
    for (int index = 0; index < Machine::layer_count; ++index) {
        const auto layer = typename Machine::Layer(index);
        std::printf("s %d %llu\n", int(stepper.state(layer)), Word(stepper.time_in_state(layer)));
        for (auto sample : stepper.mix(layer)) {
            std::printf("m %d %d %u %u %d\n", index, int(sample.clip), bits(sample.time), bits(sample.weight),
                        int(sample.mirrored));
        }
        std::printf("i %u %d\n", bits(stepper.inertia(layer).weight), int(stepper.inertia(layer).began));
    }
    Word pulled = 0;
    for (int index = 0; index < Machine::trigger_count; ++index) {
        pulled |= Word(stepper.is_triggered(typename Machine::Trigger(index))) << index;
    }
    std::printf("u %llu\n", pulled);
}

template <typename Machine>
static void print_tables() {
    using State = typename Machine::State;
    for (int from = 0; from < Machine::states().size; ++from) {
        std::printf("p");
        for (int to = 0; to < Machine::states().size; ++to) {
            std::printf(" %d", first_transition(State(from), State(to)));
        }
        std::printf("\n");
    }
    for (const auto& row : Machine::transitions()) {
        std::printf("r %d %d %llu %llu %u\n", int(row.from), int(row.to), Word(row.flag_values),
                    Word(row.flag_mask), bits(row.blend));
    }
    for (const auto& flag : Machine::flags()) print_text(flag.name);
    for (const auto& clip : Machine::clips()) print_text(clip.name);
    for (const auto& state : Machine::states()) print_text(state.name);
    for (const auto& row : Machine::transitions()) print_text(row.expression);
}

// Returns whether another machine's turn has come.
template <typename Machine>
static bool run() {
    const auto next_seconds = [](typename Machine::Clip) -> double {
        std::cin >> argument;
        return same_bits<double>(argument);
    };
    typename Machine::Stepper stepper(next_seconds, next_seconds);
    if (!stepper.valid()) std::puts("refused");
    while (next_command()) {
        const float number = same_bits<float>(unsigned(argument));
        bool accepted = true;
        switch (letter) {
            case 'M': return true;
            case 'F': stepper.set_flag(typename Machine::Flag(id), argument == 1); break;
            case 'T': stepper.trigger(typename Machine::Trigger(id)); break;
            case 'X': accepted = stepper.set_float(typename Machine::Float(id), number); break;
            case 'G': accepted = stepper.force(typename Machine::State(id), number); break;
            case 'P': print_tables<Machine>(); break;
            default:
                accepted = stepper.update(same_bits<double>(argument), print_event<typename Machine::Event>);
                if (accepted) print_layers<Machine>(stepper);
        }
        if (!accepted) std::puts("refused");
    }
    return false;
}

// A template cannot take a namespace.
#define DESCRIBE(space)                                                                      \
    struct Of_##space {                                                                      \
        using Stepper = space::Stepper;                                                      \
        using Event = space::Event;                                                          \
        using Flag = space::Flag;                                                            \
        using Trigger = space::Trigger;                                                      \
        using Float = space::Float;                                                          \
        using Clip = space::Clip;                                                            \
        using Layer = space::Layer;                                                          \
        using State = space::State;                                                          \
        static const int layer_count = space::kLayerCount;                                   \
        static const int trigger_count = space::kTriggerCount;                               \
        static space::Table<space::FlagInfo> flags() { return space::flags(); }              \
        static space::Table<space::ClipInfo> clips() { return space::clips(); }              \
        static space::Table<space::StateInfo> states() { return space::states(); }           \
        static space::Table<space::Transition> transitions() { return space::transitions(); } \
    };
MACHINES(DESCRIBE)

#define RUN(space) run<Of_##space>,

int main() {
    bool (*const machines[])() = {MACHINES(RUN)};
    std::ios::sync_with_stdio(false);
    for (bool more = next_command(); more;) more = machines[id]();
}
