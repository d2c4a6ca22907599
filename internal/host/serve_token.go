package host

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/internal/auth"
)

// A serveToken is what a server without sign-in demands of its callers. Every user of a machine can
// reach a loopback port, but only the owner of the history can read the file that has the token.
type serveToken string

const serveTokenFile = "serve.token"

var errNotServeToken = status.Error(codes.Unauthenticated, "this server needs the bearer token in "+serveTokenFile+", in its data folder")

// loadServeToken returns the token in the home folder, so that callers need no new one after a
// restart. It makes one if there is none, or if others could have read it.
func loadServeToken(home string) (serveToken, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return "", err
	}
	// Services that start together on one folder must end up with one token.
	lock := flock.New(filepath.Join(home, "serve.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	path := filepath.Join(home, serveTokenFile)
	kept, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	fresh := auth.TokenPrefix + rand.Text() + rand.Text()
	if token := strings.TrimSpace(string(kept)); len(token) >= len(fresh) && isPrivate(path) {
		return serveToken(token), nil
	}
	// The old file may be a link, which the writer refuses to replace.
	if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	return serveToken(fresh), atomicwriter.WriteFile(path, []byte(fresh+"\n"), 0o600)
}

// isPrivate reports whether only its owner can read a file. On Windows the folder's access list decides that.
func isPrivate(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (runtime.GOOS == "windows" || info.Mode().Perm()&0o077 == 0)
}

// demandServeToken makes the server answer only those who have its token.
func (s *server) demandServeToken() (err error) {
	if s.token, err = loadServeToken(s.settings.Home); err != nil {
		return fmt.Errorf("without authentication, callers need the token in %s, which cannot be written: %w", serveTokenFile, err)
	}
	s.guard.Verifier = s.token
	return nil
}

// Verify implements auth.Verifier.
func (t serveToken) Verify(ctx context.Context, token string) (auth.Caller, error) {
	if subtle.ConstantTimeCompare([]byte(token), []byte(t)) != 1 {
		return auth.Caller{}, errNotServeToken
	}
	return auth.Local{}.Verify(ctx, token)
}

// bearing is a connection whose calls carry the token.
type bearing struct {
	grpc.ClientConnInterface
	token serveToken
}

func (b bearing) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+string(b.token))
	return b.ClientConnInterface.Invoke(ctx, method, request, reply, options...)
}
