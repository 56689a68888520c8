"""Launches and callers in other files inform a kernel's proof."""

from .workspace import Workspace, rules, uri

KERNEL = "__global__ void fill(int *out, int n) { out[blockIdx.x * blockDim.x + threadIdx.x] = n; }\n"
LAUNCHER = KERNEL + "void run(int *out, int n) { fill<<<n / 64, 64>>>(out, n); }\n"
MAP = "\n#include <map>\nusing Map = std::map<int, Entry>;"


def main(declarations, elements, statement):
    return (f"#include <cuda_runtime.h>\n{declarations}\n"
            f"int main() {{ int *out; cudaMalloc(&out, {elements} * sizeof(int)); {statement} }}\n")


def calls_run(elements):
    return main("void run(int *, int);", elements, "run(out, 128);")


class Callers(Workspace):
    def bounds(self, *arguments, status):
        run = self.sarif(*arguments or ["."], status=status)
        return [kernel["verdicts"]["bounds"] for kernel in run["properties"]["kernels"]]

    def test_a_launch_in_another_file(self):
        self.write("kernel.cu", KERNEL)
        self.write("app/main.cu", main("__global__ void fill(int *, int);", 128, "fill<<<2, 64>>>(out, 0);"))
        self.assertEqual(self.bounds(status=0), ["proved"])
        self.write("app/main.cu", main("__global__ void fill(int *, int);", 127, "fill<<<2, 64>>>(out, 0);"))
        run = self.sarif(".", status=1)
        self.assertEqual((rules(run), uri(run["results"][0])), (["CU302"], "kernel.cu"))
        self.assertEqual([kernel["launch"]["uri"] for kernel in run["properties"]["kernels"]], ["app/main.cu"])

    def test_the_cache_follows_callers_that_come_change_and_go(self):
        self.write("kernel.cu", LAUNCHER)
        self.assertEqual(self.bounds(status=0), ["conditional"])
        self.write("main.cpp", calls_run(128))
        self.assertEqual(self.bounds(status=0), ["proved"])
        self.assertEqual(self.bounds("kernel.cu", status=0), ["conditional"])
        self.write("main.cpp", calls_run(100))
        self.assertEqual(self.bounds(status=1), ["disproved"])
        (self.root / "main.cpp").unlink()
        self.assertEqual(self.bounds(status=0), ["conditional"])

    def test_callers_of_callers_and_shared_variables(self):
        self.write("kernel.cu", KERNEL + "int blocks = 1;\nvoid run(int *out) { fill<<<blocks, 64>>>(out, 0); }\n")
        self.write("step.cpp", "void run(int *);\nvoid step(int *out) { run(out); }\n")
        self.write("main.cpp", main("extern int blocks; void step(int *);", 128, "blocks = 2; step(out);"))
        self.assertEqual(self.bounds(status=0), ["proved"])
        self.write("main.cpp", main("extern int blocks; void step(int *);", 128, "blocks = 3; step(out);"))
        self.assertEqual(self.bounds(status=1), ["disproved"])

    def test_a_variable_that_a_third_file_sets_is_not_taken_at_its_first_value(self):
        self.write("kernel.cu", KERNEL + "int blocks = 1;\nvoid run(int *out) { fill<<<blocks, 64>>>(out, 0); }\n")
        self.write("tune.cpp", "extern int blocks;\nvoid tune() { blocks = 3; }\n")
        self.write("main.cpp", main("void tune(), run(int *);", 128, "tune(); run(out);"))
        self.assertNotEqual(self.bounds(status=0), ["proved"])

    def test_a_caller_whose_sizes_are_out_of_view_hides_no_fault(self):
        self.write("kernel.cu", "__global__ void fill(int *out) { out[threadIdx.x / 2] = threadIdx.x; }\n"
                                "void run(int *out, int n) { fill<<<n / 64, 64>>>(out); }\n")
        self.write("main.cpp", "#include <vector>\n" + main("void run(int *, int);", 128,
                   "std::vector<int> sizes = {64, 128}; for (int n : sizes) run(out, n);"))
        self.assertEqual([result["level"] for result in self.sarif(".", status=1)["results"]], ["error"])

    def test_each_program_keeps_to_its_own_definition(self):
        for folder, elements in [("good", 128), ("short", 100)]:
            self.write(f"{folder}/kernel.cu", LAUNCHER)
            self.write(f"{folder}/main.cpp", calls_run(elements))
        self.assertEqual(self.bounds(status=1), ["proved", "disproved"])

    def test_a_namesake_beside_a_caller_does_not_hide_it(self):
        self.write("gpu/kernel.cu", LAUNCHER)
        self.write("gpu/main.cpp", calls_run(128))
        self.write("app/main.cpp", calls_run(100))
        namesakes = [("app/cpu.cpp", "void run(int *, int) {}\n"),
                     ("app/own.cu", "static void run(int *, int) {}\n"),
                     ("app/method.cu", "struct Job { void run(int *, int) {} };\n"),
                     ("app/outside.cu", "struct Job { void run(int *, int); };\nvoid Job::run(int *, int) {}\n"),
                     ("app/spaced.cu", "namespace other { void run(int *, int) {} }\n")]
        for name, text in namesakes:
            with self.subTest(name):
                self.write(name, text)
                verdicts = self.bounds(status=1)
                (self.root / name).unlink()
                self.assertIn("disproved", verdicts)

    def bounds_with_pointers(self, declarations, statement):
        self.write("main.cu", LAUNCHER + main("typedef void (*Entry)(int *, int);\n" + declarations, 128, statement))
        return self.bounds(status=0)

    def test_an_address_that_gets_out_of_view_leaves_the_launch_free(self):
        launch = "fill<<<2, 64>>>(out, 0);"
        escapes = [("Entry all[] = {fill}; void keep(Entry *);", "all[0]<<<2, 64>>>(out, 0); keep(all);"),
                   ("const Entry all[] = {fill}; void keep(const Entry *);", launch + "keep(all);"),
                   ("void keep(Entry *);", launch + "Entry all[] = {fill}; keep(all);"),
                   ("void keep(Entry);", launch + "Entry one = fill; keep(one);"),
                   ("void keep(Entry); static void pass(Entry one) { keep(one); }", launch + "pass(fill);"),
                   ("void keep(Entry); static Entry pick() { return fill; }", launch + "keep(pick());"),
                   ("struct Job { Entry entry; int n; }; void keep(Job);", launch + "Job job{fill, 1}; keep(job);"),
                   ("Entry current; void other();", launch + "current = fill; other();"),
                   ("static Entry all[] = {fill}; void keep(Entry *); void add() { keep(all); }", launch),
                   ("static Entry current = fill; void other();", launch + "other(); current<<<9, 64>>>(out, 0);"),
                   ("void keep(Entry);", launch + "Entry one = fill, *at = &one; keep(*at);"),
                   ("void keep(Entry); static void pass(Entry *at) { keep(*at); }",
                    launch + "Entry one = fill; pass(&one);"),
                   (MAP + "void keep(Entry);", launch + "Map all; all[1] = fill; keep(all[1]);"),
                   (MAP + "void keep(Map &);", launch + "Map all; all.emplace(1, fill); keep(all);"),
                   (MAP + "void keep(Entry);", launch + "Map all; all.emplace(1, &fill); keep(all.begin()->second);"),
                   (MAP + "Map &all();", launch + "all().emplace(1, &fill);"),
                   (MAP + "extern Map all; void other();", launch + "all.emplace(1, &fill); other();"),
                   ("void keep(unsigned long);",
                    launch + "Entry one = fill; auto *at = (unsigned long *)&one; keep(*at);"),
                   ("Entry hook; void other();", "run(out, 128); hook = run; other();"),
                   ("static Entry hook; void other();", "run(out, 128); hook = run; other(); hook(out, 640);")]
        for declarations, statement in escapes:
            with self.subTest(declarations + statement):
                self.assertIn("conditional", self.bounds_with_pointers(declarations, statement + "run(out, 64);"))

    def test_an_address_that_stays_in_view_is_followed(self):
        kept = [("Entry all[] = {fill};", "all[0]<<<2, 64>>>(out, 0);"),
                ("static const Entry all[] = {fill}; void other();", "other(); all[0]<<<2, 64>>>(out, 0);"),
                ("\n#include <unordered_map>\nvoid other(); static bool is_new(const void *kernel) {"
                 "static std::unordered_map<const void *, bool> seen; auto at = seen.find(kernel);"
                 "if (at != seen.end()) return at->second; seen.emplace(kernel, false); return true; }",
                 "Entry one = fill; if (is_new((const void *)one)) other(); one<<<2, 64>>>(out, 0);"),
                ("void other(); static void time(Entry entry, int *out) { entry(out, 128); }",
                 "other(); time(run, out);")]
        for declarations, statement in kept:
            with self.subTest(declarations + statement):
                self.assertEqual(set(self.bounds_with_pointers(declarations, statement + "run(out, 64);")), {"proved"})

    def test_a_caller_that_cannot_be_followed_leaves_the_launcher_free(self):
        self.write("kernel.cu", LAUNCHER)
        self.write("main.cpp", calls_run(128))
        hidden = {"broken.cpp": "void run(int *, int);\nvoid other() { Missing buffer; run(buffer.data, 64); }\n",
                  "table.cpp": "void run(int *, int);\nvoid keep(void (*)(int *, int));\nvoid add() { keep(run); }\n",
                  "registry.cpp": "void run(int *, int);\nvoid (*entries[])(int *, int) = {run};\n",
                  "start.cpp": "void run(int *, int);\nint *data;\nint started = (run(data, 640), 1);\n",
                  "overload.cpp": "void run(int *, int);\nvoid run(int *out) { run(out, 640); }\n",
                  "handed.cpp": "void run(int *, int), keep(void *);\nvoid (*all[])(int *, int) = {run};\n"
                                "void add() { keep(all); }\n",
                  "api.h": "void run(int *, int);\ninline void run_all(int *out) { run(out, 1 << 20); }\n"}
        for name, text in hidden.items():
            with self.subTest(name):
                self.write(name, text)
                verdicts = self.bounds(status=0)
                (self.root / name).unlink()
                self.assertIn("conditional", verdicts)
