package login

import (
	"context"
	"os"
	"slices"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// WithCode signs in at a server's identity provider through a browser on any device. It calls show
// with the page to open and the code to enter there.
func WithCode(ctx context.Context, options *chroniclev1.GetSignInOptionsResponse, now func() time.Time, show func(page, code string)) (s *SignIn, err error) {
	s = newSignIn(options)
	s.Tokens, err = s.Provider(now).SignInWithCode(ctx, show)
	return s, err
}

// FarFromBrowser reports whether this is an SSH session or a container, to whose loopback ports a browser cannot come back.
func FarFromBrowser(getenv func(string) string) bool {
	isSet := func(variable string) bool { return getenv(variable) != "" }
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	return slices.ContainsFunc([]string{"SSH_CONNECTION", "CODESPACES", "KUBERNETES_SERVICE_HOST"}, isSet) ||
		slices.ContainsFunc([]string{"/.dockerenv", "/run/.containerenv"}, exists)
}
