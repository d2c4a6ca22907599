package shell

import (
	"path"
	"slices"
	"strings"
)

// A Check is a set of the ways in which a command checks code.
type Check uint8

// The ways to check code.
const (
	Tests Check = 1 << iota
	Lints
	Builds
	everything = Tests | Lints | Builds
)

// Covers reports whether passing one check shows that another would pass too. Code that passes any check builds.
func (c Check) Covers(other Check) bool {
	return c != 0 && other != 0 && (c&other&^Builds != 0 || other == Builds)
}

var (
	// checkers are programs that do nothing but check.
	checkers = checksByName(map[Check]string{
		Tests:  "pytest unittest tox nox jest vitest mocha rspec phpunit ctest gotestsum invoke-pester",
		Lints:  "eslint ruff flake8 pylint rubocop golangci-lint staticcheck shellcheck mypy pyright",
		Builds: "tsc msbuild xcodebuild ninja",
	})
	// tasks are what projects call their checks, in a task runner or as a script.
	tasks = checksByName(map[Check]string{
		Tests:      "test tests vitest jest spec nextest e2e",
		Lints:      "lint vet clippy",
		Builds:     "build compile typecheck type-check",
		everything: "check verify validate ci all",
	})
	// drivers are programs whose first word may be a task. After `run`, any program's may.
	drivers = strings.Fields(`go cargo npm pnpm yarn bun deno node dotnet mvn mvnw gradle gradlew make just task rake mise nx turbo
		mage poe bazel mix swift sbt cmake playwright buf helm terraform composer flutter dart zig`)
	// runsOtherThings are programs for which `run` has another meaning.
	runsOtherThings = strings.Fields("docker podman kubectl gh git")
)

func checksByName(lists map[Check]string) map[string]Check {
	byName := map[string]Check{}
	for check, names := range lists {
		for _, name := range strings.Fields(names) {
			byName[name] = check
		}
	}
	return byName
}

// Checks reports whether the command runs tests, a build or a linter.
func (c Command) Checks() bool { return c.Check() != 0 }

// Check returns the ways in which the command checks code.
func (c Command) Check() Check {
	if c.Has("--version", "--help") {
		return 0
	}
	if check := checkers[c.Program]; check != 0 {
		return check
	}
	operands := append(c.Operands(), "", "")
	switch {
	case c.Is("gh pr checks"), c.Is("gh run watch"):
		return everything
	case c.Is("npm ci"), slices.Contains(runsOtherThings, c.Program):
		return 0
	case slices.Contains(drivers, c.Program) && c.Has("--test"):
		return Tests
	case slices.Contains(drivers, c.Program) && (c.Has("--build") || c.Program == "make" && operands[0] == ""):
		return Builds
	case slices.Contains(drivers, c.Program):
		return taskCheck(operands[0]) | taskCheck(operands[1])
	case operands[0] == "run":
		return taskCheck(operands[1])
	case c.Program == "bash", c.Program == "sh":
		return taskCheck(strings.TrimSuffix(path.Base(operands[0]), ".sh"))
	case path.Ext(c.Program) == ".sh", path.Ext(c.Program) == ".ps1":
		return taskCheck(strings.TrimSuffix(c.Program, path.Ext(c.Program)))
	}
	return 0
}

// taskCheck goes by the first word of a task's name, so that test:ci and test-unit are tests.
func taskCheck(name string) Check {
	task, _, _ := strings.Cut(name, ":")
	if strings.HasPrefix(task, "test-") || strings.HasSuffix(task, "-tests") {
		return Tests
	}
	return tasks[task]
}
