package login

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// patience is how long a person has to sign in.
const patience = 10 * time.Minute

// InBrowser signs in at a server's identity provider. It calls open with the page to show, and
// waits for the browser to come back to a loopback port, which is any free one if port is zero.
func InBrowser(ctx context.Context, options *chroniclev1.GetSignInOptionsResponse, port uint16, now func() time.Time, open func(page string)) (*SignIn, error) {
	s := newSignIn(options)
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	provider := s.Provider(now)
	flow, page, err := provider.Begin(ctx, "http://"+listener.Addr().String()+"/callback")
	if err != nil {
		return nil, err
	}

	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Any page can send the browser here, so a request that is not the answer must not end the wait.
		if r.URL.Path != "/callback" || r.URL.Query().Get("state") != flow.State {
			http.NotFound(w, r)
			return
		}
		const message = "You can close this page and go back to the terminal.\n"
		w.Header().Set("Content-Length", strconv.Itoa(len(message)))
		fmt.Fprint(w, message)
		_ = http.NewResponseController(w).Flush() // the sign-in does not depend on the page
		select {
		case answers <- r.URL.Query():
		default:
		}
	})}
	go server.Serve(listener) //nolint:errcheck // it returns only once it is closed
	defer server.Close()

	open(page)
	select {
	case answer := <-answers:
		s.Tokens, err = provider.Finish(ctx, flow, answer)
		return s, err
	case <-time.After(patience):
		return nil, errors.New("the browser did not come back; over SSH or in a container, use --device")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
