package github

import (
	"net/http"
	"strconv"
	"time"
)

const (
	// longestWait is the most that one request waits for a rate limit to pass, and attempts how often it is made.
	longestWait = 90 * time.Second
	attempts    = 4
)

func patientClient() *http.Client {
	return &http.Client{Transport: patient{http.DefaultTransport}, Timeout: attempts * longestWait}
}

// A patient transport repeats a request that met a rate limit or a passing failure, when GitHub says to.
type patient struct{ http.RoundTripper }

type rateLimitError struct{ until time.Time }

func (e *rateLimitError) Error() string {
	return "GitHub's rate limit holds until " + e.until.Format("15:04") + "; the next reindex goes on from here"
}

func (p patient) RoundTrip(request *http.Request) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		response, err := p.RoundTripper.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		wait, limited := waitFor(response)
		if !limited {
			if response.StatusCode < http.StatusBadGateway || attempt == attempts {
				return response, nil
			}
			wait = max(wait, time.Duration(attempt*attempt)*200*time.Millisecond)
		}
		response.Body.Close()
		if wait > longestWait || attempt == attempts {
			return nil, &rateLimitError{time.Now().Add(wait)}
		}
		select {
		case <-request.Context().Done():
			return nil, request.Context().Err()
		case <-time.After(wait):
		}
		if request = request.Clone(request.Context()); request.GetBody != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

// waitFor returns how long a reply asks for, and whether it is that of a rate limit.
func waitFor(response *http.Response) (wait time.Duration, limited bool) {
	refused := response.StatusCode == http.StatusForbidden || response.StatusCode == http.StatusTooManyRequests
	after := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, refused
	}
	if until, err := http.ParseTime(after); err == nil {
		return time.Until(until), refused
	}
	if reset, err := strconv.ParseInt(response.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && refused && response.Header.Get("X-Ratelimit-Remaining") == "0" {
		return time.Until(time.Unix(reset+1, 0)), true
	}
	if response.StatusCode == http.StatusTooManyRequests {
		return time.Minute, true
	}
	return 0, false
}
