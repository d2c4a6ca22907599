// Package fronts tests the ways in for people: MCP with real clients, the web view in Chromium, and
// the extension in a real editor.
package fronts

import (
	"bufio"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/e2e/cluster"
)

func TestMain(m *testing.M) { os.Exit(cluster.Main(m)) }

// markup is text that would act if a page, a chat or a model took it for its own.
const markup = "quokka <script>document.title='ran'</script> <img src=x onerror=\"document.title='ran'\"> " +
	"[one](javascript:document.title='ran') [two](command:workbench.action.closeWindow) ![three](http://127.0.0.1:9/pixel.png)"

// noModel saves a download. The fronts pass a question on as it is, so one about the facts tests them.
const noModel = "CHRONICLE_EMBEDDING_ENABLED=false"

// A server is all the services in one process, with authentication.
type server struct {
	*cluster.Process
	url      string
	operator *cluster.Laptop
}

func serve(t testing.TB, env ...string) server {
	operator := cluster.NewLaptop(t, append(env, noModel, "CHRONICLE_AUTH_SECRET="+rand.Text()+rand.Text(), "CHRONICLE_GATEWAY_RATE_LIMIT=0")...)
	process := cluster.Serve(t, operator.Env, "--http", "127.0.0.1:0")
	return server{process, "http://" + process.Address("http"), operator}
}

func (s server) token(user string, flags ...string) string {
	return strings.TrimSpace(s.operator.Run(append([]string{"token", "create", "--user", user}, flags...)...))
}

func (s server) laptop(t testing.TB, token string) *cluster.Laptop {
	return cluster.NewLaptop(t, "CHRONICLE_SERVER="+s.url, "CHRONICLE_TOKEN="+token)
}

// start runs a command and its children until the test ends, and returns the first loopback address that it prints.
func start(t testing.TB, command *exec.Cmd) string {
	t.Helper()
	stdout, err := command.StdoutPipe()
	require.NoError(t, err)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGTERM) // it may have ended already
		_ = command.Wait()
	})
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if address := regexp.MustCompile(`http://127\.0\.0\.1:\S+`).FindString(lines.Text()); address != "" {
			go io.Copy(io.Discard, stdout) //nolint:errcheck // it only keeps the pipe from filling
			return address
		}
	}
	t.Fatalf("%v printed no address", command.Args)
	return ""
}

// ui starts `chronicle ui`, and returns its address and the link that it printed.
func ui(t testing.TB, laptop *cluster.Laptop, before ...string) (url, link string) {
	link = start(t, laptop.Command(append(before, "ui", "--no-browser")...))
	url, _, _ = strings.Cut(link, "/?")
	return url, link
}
