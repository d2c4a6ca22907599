package commands

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/chronicle/chronicle/internal/testing/logtest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"chronicle": func() { os.Exit(Main()) }})
}

// TestScripts runs the command line as a person would. A script's `history` command writes three logs.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "HOME="+env.WorkDir, "CHRONICLE_HOME="+filepath.Join(env.WorkDir, "data"), "TZ=UTC",
				"CHRONICLE_GITHUB_LOOKUP=false", "GORACE=atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"history": func(ts *testscript.TestScript, _ bool, _ []string) {
			for name, log := range map[string]*logtest.Log{
				"DONE": logtest.New("acme/shop", "fix/round").Turn("Round refunds half-even", "Rounded.").Edit("ledger/round.go").
					Shell("git commit -am 'Round half-even'", "[fix/round 9f3c2ab] Round half-even", 0).
					Shell("gh pr merge 482", "✓ Merged pull request acme/shop#482 (Round refunds half-even)", 0),
				"RED": logtest.New("acme/shop", "feat/gift").Turn("Add <!channel> *gift* cards", "All done!").Edit("gift.go").
					Shell("go test ./checkout", "gift.go:3:1: undefined: balance", 1),
				"ASKED": logtest.New("acme/web", "main").Turn("Why is \x1b[2J\u009b the cart slow?", "It loads refunds too."),
			} {
				log.Write(t, ts.Getenv("HOME"))
				ts.Setenv(name, log.ID)
			}
		}},
	})
}
