package shell

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		`cd app && CI=1 timeout 60 npx jest 2>&1 | tail -5`: {"cd app", "jest", "tail -5"},
		`git commit -m "a; b && \"c\""`:                     {`git commit -m a; b && \"c\"`},
		"cat > a.go <<'EOF'\ngit push\nEOF\ngo vet":         {"cat", "go vet"},
		`C:\tools\Go.exe test; uv run pytest`:               {"go test", "pytest"},
		"go test \\\n ./...":                                {"go test ./..."},
		`echo "cut short`:                                   {"echo cut short"},
		"  ":                                                nil,
	} {
		var got []string
		for _, c := range Split(line) {
			got = append(got, c.String())
		}
		assert.Equal(t, want, got, line)
	}
	c := Split("echo x >> notes.md 2>&1 | wc || true")
	assert.Equal(t, []string{"notes.md"}, c[0].Writes)
	assert.Equal(t, []bool{true, false}, []bool{c[0].Piped, c[1].Piped})
}

func TestMainCommand(t *testing.T) {
	for line, want := range map[string]struct {
		name   string
		checks bool
	}{
		"cd x && go test ./... && git commit": {"go test", true},
		"npm run test:unit":                   {"npm run test:unit", true},
		"make":                                {"make", true},
		"npm ci":                              {"npm ci", false},
		"git -C app add . && git push | cat":  {"git push", false},
		"gh pr create --fill":                 {"gh pr create", false},
		"git status; grep -r x; tsc --help":   {"", false},
	} {
		c, ok := Main(line)
		assert.Equal(t, want.name != "", ok, line)
		assert.Equal(t, want.name, c.Name(), line)
		assert.Equal(t, want.checks, c.Checks(), line)
	}
}

func TestFlags(t *testing.T) {
	c := Split(`gh -R acme/shop pr create --title="Round refunds" -H fix`)[0]
	assert.True(t, c.Is("gh pr create"))
	assert.False(t, c.Is("gh pr cre"))
	assert.Equal(t, []string{"Round refunds", "fix", ""}, []string{c.Value("--title"), c.Value("--head", "-H"), c.Value("--base")})
}
