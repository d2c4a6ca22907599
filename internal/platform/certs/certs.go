// Package certs builds TLS settings from PEM files that may be replaced while the process runs.
package certs

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"sync"
)

// Files names an identity and the authority that peers must chain to. Any of them may be empty.
type Files struct {
	Cert, Key, CA string
}

// A Source has the latest usable content of its files.
type Source struct {
	files Files

	mu          sync.Mutex
	fingerprint string
	identity    *tls.Certificate
	roots       *x509.CertPool
}

// Open reads the files, which must be usable now.
func Open(files Files) (*Source, error) {
	s := &Source{files: files}
	return s, s.reload()
}

// Server returns the settings for a listener. With mutual, clients must present a certificate.
func (s *Source) Server(mutual bool, protocols ...string) *tls.Config {
	return &tls.Config{MinVersion: tls.VersionTLS12, GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		config := s.Client()
		if config.NextProtos = protocols; mutual {
			config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, config.RootCAs
		}
		return config, nil
	}}
}

// Client returns the settings for one connection. Without a CA file it trusts the system's roots.
func (s *Source) Client() *tls.Config {
	s.mu.Lock()
	defer s.mu.Unlock()
	// While the files are being replaced, a new certificate may sit beside the old key.
	// The last good pair serves until they agree.
	_ = s.reload()
	config := &tls.Config{MinVersion: tls.VersionTLS12, RootCAs: s.roots}
	if s.identity != nil {
		config.Certificates = []tls.Certificate{*s.identity}
	}
	return config
}

func (s *Source) reload() error {
	var fingerprint string
	for _, path := range []string{s.files.Cert, s.files.Key, s.files.CA} {
		if info, err := os.Stat(path); err == nil {
			fingerprint += fmt.Sprint(info.ModTime().UnixNano(), info.Size())
		}
		fingerprint += ";"
	}
	if fingerprint == s.fingerprint {
		return nil
	}
	identity, identityErr := s.files.identity()
	roots, rootsErr := s.files.roots()
	if err := errors.Join(identityErr, rootsErr); err != nil {
		return err
	}
	s.fingerprint, s.identity, s.roots = fingerprint, identity, roots
	return nil
}

func (f Files) identity() (*tls.Certificate, error) {
	if f.Cert == "" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(f.Cert, f.Key)
	if err != nil {
		return nil, fmt.Errorf("read the certificate %s: %w", f.Cert, err)
	}
	return &pair, nil
}

func (f Files) roots() (*x509.CertPool, error) {
	if f.CA == "" {
		return nil, nil
	}
	encoded, err := os.ReadFile(f.CA)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(encoded) {
		return nil, fmt.Errorf("%s has no PEM certificate in it", f.CA)
	}
	return roots, nil
}
