// Package cluster runs the real binary for black-box tests: as laptops, and as services on real engines.
package cluster

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Binary is the path of the program under test. Main sets it.
var Binary string

// Main builds the program, unless CHRONICLE_TEST_BINARY names one, and runs a package's tests.
func Main(m *testing.M) int {
	if Binary = os.Getenv("CHRONICLE_TEST_BINARY"); Binary != "" {
		return m.Run()
	}
	folder, err := os.MkdirTemp("", "chronicle-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(folder)
	Binary = filepath.Join(folder, "chronicle")
	if output, err := exec.Command("go", "build", "-o", Binary, "github.com/chronicle/chronicle/cmd/chronicle").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "build: %v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// FreePort returns a loopback port for a program that cannot pick one itself.
func FreePort(t testing.TB) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// A Process is one `chronicle serve`.
type Process struct {
	t         testing.TB
	args, env []string

	mu        sync.Mutex
	log       bytes.Buffer
	addresses map[string]string
	command   *exec.Cmd
	exited    chan error
}

// Serve starts a server with the given arguments, and waits until it has started. It is killed with the test.
func Serve(t testing.TB, env []string, args ...string) *Process {
	t.Helper()
	p := &Process{t: t, args: args, env: env, addresses: map[string]string{}}
	t.Cleanup(func() {
		p.Kill()
		routine := regexp.MustCompile(`(?m)^.*"level":"(DEBUG|INFO)".*\n`)
		if trouble := routine.ReplaceAllString(p.Log(), ""); t.Failed() && trouble != "" {
			t.Logf("serve %v:\n%s", args, trouble[max(0, len(trouble)-4000):])
		}
	})
	p.Start()
	return p
}

// Start starts the process, on the addresses that it had before if it ran before.
func (p *Process) Start() {
	p.t.Helper()
	args := append([]string{"serve"}, p.args...)
	for protocol, address := range p.addresses {
		args = append(args, "--"+protocol, address)
	}
	command := exec.Command(Binary, args...)
	command.Env = p.env
	stderr, err := command.StderrPipe()
	require.NoError(p.t, err)
	require.NoError(p.t, command.Start())
	started, exited := make(chan struct{}), make(chan error, 1)
	p.command, p.exited = command, exited
	go func() {
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			if p.record(lines.Bytes()) == "started" {
				close(started)
			}
		}
		exited <- command.Wait()
		close(exited)
	}()
	select {
	case <-started:
	case err := <-exited:
		p.t.Fatalf("serve %v ended (%v):\n%s", p.args, err, p.Log())
	case <-time.After(2 * time.Minute):
		p.t.Fatalf("serve %v did not start:\n%s", p.args, p.Log())
	}
}

func (p *Process) record(line []byte) (message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.log.Write(line)
	p.log.WriteByte('\n')
	var entry struct{ Msg, Protocol, Address string }
	if json.Unmarshal(line, &entry) == nil && entry.Msg == "listening" {
		p.addresses[entry.Protocol] = entry.Address
	}
	return entry.Msg
}

// Address returns where the process serves "http", "grpc" or "metrics".
func (p *Process) Address(protocol string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.addresses[protocol]
}

// Log returns all that the process has logged.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

// Kill ends the process at once.
func (p *Process) Kill() { _ = p.signal(os.Kill) }

// Stop asks the process to drain, and returns how it ended.
func (p *Process) Stop() error { return p.signal(syscall.SIGTERM) }

func (p *Process) signal(signal os.Signal) error {
	if p.command == nil {
		return nil
	}
	_ = p.command.Process.Signal(signal) // it may have ended already
	return <-p.exited
}

// Memory returns a figure in MiB from the process's status.
func (p *Process) Memory(figure string) float64 { return Memory(p.command.Process, figure) }
