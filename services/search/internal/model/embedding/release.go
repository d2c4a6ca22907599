package embedding

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/statefile"
)

// A release is the exact files of a model on a hub.
type release struct {
	repository, revision string
	files                []file
}

type file struct {
	name   string
	size   int64
	sha256 string
}

// stall is how long a download may bring nothing.
const stall = 15 * time.Second

var errChecksum = errors.New("it does not have the expected checksum")

func (r release) name() string { return path.Base(r.repository) + "@" + r.revision[:7] }

// obtain returns a folder in which every file has its checksum. It downloads what the cache lacks or has damaged.
func (r release) obtain(ctx context.Context, settings config.Embedding, progress Progress) (string, error) {
	if settings.Folder != "" {
		for _, f := range r.files {
			if err := f.verify(settings.Folder, settings.Cache); err != nil {
				return "", fmt.Errorf("embedding.folder must have the %s of %s: %w", f.name, r.repository, err)
			}
		}
		return settings.Folder, nil
	}
	if settings.Cache == "" {
		return "", errors.New("there is no folder to download the model to; set embedding.cache or embedding.folder")
	}
	folder := filepath.Join(settings.Cache, r.name())
	for _, f := range r.files {
		if f.verify(folder, settings.Cache) == nil {
			continue
		}
		address := strings.Join([]string{strings.TrimRight(settings.Hub, "/"), r.repository, "resolve", r.revision, f.name}, "/")
		if err := f.fetch(ctx, address, folder, settings.Cache, progress); err != nil {
			return "", fmt.Errorf("cannot download %s of %s: %w", f.name, r.repository, err)
		}
	}
	return folder, nil
}

// verify reads a file through only if it has changed since it last passed, which it notes in the cache.
func (f file) verify(folder, cache string) error {
	content, err := os.Open(filepath.Join(folder, f.name))
	if err != nil {
		return err
	}
	defer content.Close()
	info, err := content.Stat()
	if err != nil {
		return err
	}
	note, fingerprint := filepath.Join(cache, "verified-"+f.sha256[:12]+".json"), fmt.Sprint(content.Name(), " ", info.Size(), info.ModTime().UnixNano())
	var passed string
	if cache != "" && statefile.Load(note, &passed) == nil && passed == fingerprint {
		return nil
	}
	if err := f.copyChecked(io.Discard, content); err != nil {
		return err
	}
	if cache != "" && os.MkdirAll(cache, 0o700) == nil {
		_ = statefile.Save(note, fingerprint) // without the note, the file is only read again
	}
	return nil
}

func (f file) copyChecked(to io.Writer, from io.Reader) error {
	digest := sha256.New()
	if _, err := io.Copy(io.MultiWriter(to, digest), io.LimitReader(from, f.size+1)); err != nil {
		return err
	}
	if hex.EncodeToString(digest.Sum(nil)) != f.sha256 {
		return errChecksum
	}
	return nil
}

// fetch gives a file its name only once it is whole. Processes take turns, and the first does the work.
func (f file) fetch(ctx context.Context, address, folder, cache string, progress Progress) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	lock := flock.New(folder + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if f.verify(folder, cache) == nil {
		return nil
	}
	partial, err := os.Create(filepath.Join(folder, f.name+".partial"))
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err := errors.Join(f.download(ctx, address, partial, progress), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), filepath.Join(folder, f.name))
}

func (f file) download(ctx context.Context, address string, to io.Writer, progress Progress) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stall, func() { cancel(fmt.Errorf("nothing arrived for %s", stall)) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.Unwrap(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the long URL
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	var done int64
	return f.copyChecked(io.MultiWriter(to, counter(func(n int) {
		watchdog.Reset(stall)
		if done += int64(n); progress != nil {
			progress(done, f.size)
		}
	})), response.Body)
}

// A counter is told the size of each write.
type counter func(int)

func (c counter) Write(p []byte) (int, error) {
	c(len(p))
	return len(p), nil
}
