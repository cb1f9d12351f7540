import pytest


def local_cluster(**options):
    """A Dask cluster without a dashboard, all of whose ports are free ones on loopback."""
    return pytest.importorskip("distributed").LocalCluster(
        host="127.0.0.1",
        protocol="tcp",
        scheduler_port=0,
        dashboard_address=None,
        # The scheduler serves HTTP even without a dashboard, by default on a fixed port.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        threads_per_worker=1,
        **options,
    )
