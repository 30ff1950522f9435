<?xml version="1.0" encoding="UTF-8"?>
<!-- No shutdown hook: it would silence the log while the broker is still stopping. -->
<Configuration status="off" shutdownHook="disable">
  <Appenders>
    <RollingFile name="file" fileName="${sys:inlet.sandbox.log:-target/sandbox.log}" filePattern="${sys:inlet.sandbox.log}.%i">
      <PatternLayout pattern="%d{ISO8601} %-5level [%t] %c{1} - %msg%n%ex"/>
      <SizeBasedTriggeringPolicy size="20 MB"/>
      <DefaultRolloverStrategy max="1"/>
    </RollingFile>
  </Appenders>
  <Loggers>
    <Root level="info">
      <AppenderRef ref="file"/>
    </Root>
  </Loggers>
</Configuration>
