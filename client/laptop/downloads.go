package laptop

// WatchDownloads has a download of the embedding model report its bytes to progress.
func (l *Laptop) WatchDownloads(progress func(done, total int64)) {
	l.services.WatchDownloads(progress)
}
