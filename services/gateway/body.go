package gateway

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/klauspost/compress/gzip"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/internal/platform/inflight"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// readBody gives a handler a body that is decompressed and within a limit, once there is memory to
// serve it. fault words the refusal of one that cannot be read.
func (g *gateway) readBody(limit int64, fault func(error) error, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		claim := g.budget.Claim()
		defer claim.Release()
		if r.Body != http.NoBody {
			weight, err := receive(w, r, limit, claim)
			if err == nil {
				err = claim.Start(r.Context(), weight)
			} else if !errors.Is(err, inflight.ErrBusy) {
				err = fault(err)
			}
			if err != nil {
				g.refuse(w, r, err)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

var errEncoding = errors.New("the only Content-Encoding supported is gzip")

// receive takes a body in and weighs it. It stays compressed until the handler reads it.
func receive(w http.ResponseWriter, r *http.Request, limit int64, claim *inflight.Claim) (weight inflight.Weight, err error) {
	encoding := strings.ToLower(r.Header.Get("Content-Encoding"))
	if encoding != "" && encoding != "identity" && encoding != "gzip" {
		return 0, errEncoding
	}
	sent, body := http.MaxBytesReader(w, r.Body, limit), &heldBody{claim: claim, zipped: encoding == "gzip"}
	if _, err := io.Copy(body, sent); err != nil {
		body.chunks = nil
		claim.Release()
		_, _ = io.Copy(io.Discard, sent) // a client that is still sending would not get the refusal
		return 0, err
	}
	plain, err := body.open()
	if err != nil {
		return 0, err
	}
	if r.ContentLength, err = io.Copy(&weight, http.MaxBytesReader(w, plain, limit)); err != nil {
		return 0, err
	}
	r.Header.Del("Content-Encoding")
	r.Body, err = body.open()
	return weight, err
}

// A heldBody is a body as it was sent. It is counted as it arrives, so a slow sender holds only what it has sent.
type heldBody struct {
	claim  *inflight.Claim
	zipped bool
	chunks [][]byte
}

func (b *heldBody) Write(chunk []byte) (int, error) {
	if err := b.claim.Arrive(len(chunk)); err != nil {
		return 0, err
	}
	if last := len(b.chunks) - 1; last >= 0 && len(b.chunks[last]) < bytes.MinRead {
		b.chunks[last] = append(b.chunks[last], chunk...) // or a trickle would cost more in chunks than in bytes
	} else {
		b.chunks = append(b.chunks, bytes.Clone(chunk))
	}
	return len(chunk), nil
}

// open reads the body from its start, decompressed.
func (b *heldBody) open() (io.ReadCloser, error) {
	readers := make([]io.Reader, len(b.chunks))
	for i, chunk := range b.chunks {
		readers[i] = bytes.NewReader(chunk)
	}
	if b.zipped {
		return gzip.NewReader(io.MultiReader(readers...))
	}
	return io.NopCloser(io.MultiReader(readers...)), nil
}

func bodyFault(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return &runtime.HTTPStatusError{
			HTTPStatus: http.StatusRequestEntityTooLarge,
			Err:        status.Errorf(codes.InvalidArgument, "the body is over the limit of %d MiB, once decompressed", limits.MessageBytes>>20),
		}
	}
	fault := status.Errorf(codes.InvalidArgument, "the body cannot be read: %v", err)
	if errors.Is(err, errEncoding) {
		return &runtime.HTTPStatusError{HTTPStatus: http.StatusUnsupportedMediaType, Err: fault}
	}
	return fault
}
