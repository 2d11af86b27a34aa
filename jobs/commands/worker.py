"""`groundswell worker`"""

import typer

app = typer.Typer()


@app.command()
def worker() -> None:
    """Write summaries, send notifications and webhooks, and read feeds. Run as many as you like."""
    import signal

    from jobs.service import configured_service
    from jobs.settings import load
    from serving.worker import runner
    from serving.worker.settings import WorkerSettings

    settings, service = load(WorkerSettings), configured_service()
    stop_signals = {signal.SIGINT, signal.SIGTERM}
    signal.pthread_sigmask(signal.SIG_BLOCK, stop_signals)
    service.start()
    typer.echo(f"Working on {', '.join(runner.start(service, settings))}", err=True)
    signal.sigwait(stop_signals)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, stop_signals)  # A second one does not wait.
    service.stop()
