"""A ClickHouse server on loopback. `up` needs none: on one machine, history is embedded."""

from pathlib import Path
from xml.sax.saxutils import escape

from jobs.stack import tools
from jobs.stack.process import LOOPBACK, Server, free_port

_CONFIG = """<yandex>
  <logger><level>warning</level><console>1</console></logger>
  <listen_host>{host}</listen_host>
  <tcp_port>{port}</tcp_port>
  <path>{folder}/data/</path>
  <mark_cache_size>268435456</mark_cache_size>
  <users_config>{folder}/config.xml</users_config>
  <profiles><default/></profiles>
  <quotas><default/></quotas>
  <users><default>
    <password/><profile>default</profile><quota>default</quota>
    <networks><ip>{host}</ip></networks>
  </default></users>
</yandex>
"""


def clickhouse_server(folder: Path) -> Server:
    port = free_port()
    folder.mkdir(parents=True, exist_ok=True)
    config = folder / "config.xml"
    config.write_text(_CONFIG.format(host=LOOPBACK, port=port, folder=escape(str(folder))))
    return Server(
        name="ClickHouse",
        command=[tools.clickhouse_server(), f"--config-file={config}"],
        log=folder / "clickhouse.log",
        port=port,
        url=f"clickhouse://{LOOPBACK}:{port}",
    )
